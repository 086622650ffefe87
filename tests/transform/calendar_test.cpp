#include "transform/calendar.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <ctime>

#include "base/random.hpp"

namespace boostbin {
namespace {

void expect_parts_of(std::time_t second, bool is_float64) {
  std::tm civil{};
  gmtime_r(&second, &civil);
  const auto part = [&](Derived kind) {
    return date_feature({.kind = kind, .reads_float64 = is_float64},
                        static_cast<double>(second) / 86400, 0);
  };
  EXPECT_EQ(part(Derived::minute), civil.tm_min) << second;
  EXPECT_EQ(part(Derived::hour), civil.tm_hour) << second;
  EXPECT_EQ(part(Derived::weekday), (civil.tm_wday + 6) % 7) << second;
  EXPECT_EQ(part(Derived::day), civil.tm_mday) << second;
  EXPECT_EQ(part(Derived::month), civil.tm_mon + 1) << second;
  EXPECT_EQ(part(Derived::day_of_year), civil.tm_yday + 1) << second;
}

TEST(Calendar, AgreesWithTheCLibraryOnEitherSideOfAnHour) {
  const RandomKey key(1);
  for (uint32_t draw = 0; draw < 3000; ++draw) {
    const std::time_t hour = 3600 * (int64_t{key.below(draw, 1'400'000)} - 700'000);
    expect_parts_of(hour, true);
    expect_parts_of(hour - 1, true);
    expect_parts_of(hour, false);
    expect_parts_of(hour - 300, false);
  }
}

TEST(Calendar, CountsDaysFromTheFirstDateToTheSecond) {
  const Derivation days{.kind = Derived::days};
  EXPECT_EQ(date_feature(days, 20'000, 20'002.5), 2.5F);
  EXPECT_TRUE(std::isnan(date_feature(days, 20'000, NAN)));
  EXPECT_TRUE(std::isnan(date_feature({.kind = Derived::month}, INFINITY, 0)));
}

}  // namespace
}  // namespace boostbin
