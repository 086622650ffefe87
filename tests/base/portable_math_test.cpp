#include "base/portable_math.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace boostbin {
namespace {

template <typename T>
double units_in_last_place(T value, long double exact) {
  const T size = std::abs(static_cast<T>(exact));
  return std::abs(value - exact) / (std::nextafter(size, std::numeric_limits<T>::max()) - size);
}

TEST(PortableMath, ExpIsWithinOneUnitDownToTheSubnormals) {
  for (int step = 0; step < 50000; ++step) {
    for (const double x : {-745 + (step * 0.02909), -1 + (step * 4.01e-5)})
      ASSERT_LE(units_in_last_place(portable_exp(x), std::exp(x * 1.0L)), 1) << x;
  }
}

TEST(PortableMath, FloatExpIsWithinThreeUnitsAndStaysFinite) {
  for (int step = 0; step < 50000; ++step) {
    const float x = -80 + (static_cast<float>(step) * 0.0032F);
    ASSERT_LE(units_in_last_place(portable_exp(x), std::exp(x * 1.0L)), 3) << x;
  }
  EXPECT_EQ(portable_exp(1e30F), portable_exp(80.0F));
  EXPECT_EQ(portable_exp(-1e30F), portable_exp(-80.0F));
}

TEST(PortableMath, LogIsWithinOneUnitDownToTheSubnormals) {
  for (int step = 0; step < 50000; ++step) {
    for (const double x :
         {std::exp(-744 + (step * 0.029)), 0.4 + (step * 4.01e-5), 1 + ((step - 9999.5) * 1e-12)})
      ASSERT_LE(units_in_last_place(portable_log(x), std::log(x * 1.0L)), 1) << x;
  }
}

TEST(PortableMath, SpecialValuesAreThoseOfTheStandardLibrary) {
  EXPECT_EQ(portable_exp(0.0), 1);
  EXPECT_EQ(portable_exp(710.0), HUGE_VAL);
  EXPECT_EQ(portable_exp(HUGE_VAL), HUGE_VAL);
  EXPECT_EQ(portable_exp(-HUGE_VAL), 0);
  EXPECT_TRUE(std::isnan(portable_exp(std::nan(""))));
  EXPECT_EQ(portable_log(1), 0);
  EXPECT_EQ(portable_log(0), -HUGE_VAL);
  EXPECT_EQ(portable_log(HUGE_VAL), HUGE_VAL);
  EXPECT_TRUE(std::isnan(portable_log(-1)));
  EXPECT_TRUE(std::isnan(portable_log(std::nan(""))));
}

}  // namespace
}  // namespace boostbin
