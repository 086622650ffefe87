#pragma once

// Tables whose labels follow the calendar and the words of a text.

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <array>
#include <ctime>
#include <string>

#include "base/random.hpp"

namespace boostbin {

/// From Monday 2024-01-01 on, a row every `step` seconds. The label is 10 in office hours, and 5
/// more at weekends.
inline std::string demand_table(int first, int rows, int step = 3600) {
  std::string table = "when,y\n";
  for (int64_t row = first; row < first + rows; ++row) {
    const std::tm time = fmt::gmtime(1'704'067'200 + (row * step));
    const bool is_open = time.tm_hour >= 9 && time.tm_hour < 17;
    table += fmt::format("{:%Y-%m-%d %H:%M:%S},{}\n", time,
                         (is_open ? 10 : 0) + (time.tm_wday % 6 == 0 ? 5 : 0));
  }
  return table;
}

/// Neighbouring identifiers, which float32 would join. The label steps twice among them.
inline std::string precise_table(int rows) {
  std::string table = "x,y\n";
  for (int row = 0; row < rows; ++row) {
    const int place = row * 7 % 90;
    table += fmt::format("{},{}\n", 5'000'000'000 + place, place / 30);
  }
  return table;
}

/// A review is twelve of `vocabulary` words, each of which adds or takes 1. `Größe` adds 4.
inline std::string review_table(uint32_t first, uint32_t rows, uint32_t vocabulary = 600) {
  std::string table = "review,shop,y\n";
  for (uint32_t row = first; row < first + rows; ++row) {
    const RandomKey key = RandomKey(7).child(row);
    const bool is_large = key.below(20, 4) == 0;
    std::string review = is_large ? "Größe" : "It";
    int sum = is_large ? 4 : 0;
    for (uint32_t place = 0; place < 12; ++place) {
      const uint32_t word = key.below(place, vocabulary);
      review += fmt::format(" w{}", word);
      sum += word % 2 == 0 ? 1 : -1;
    }
    table += fmt::format("{},s{},{}\n", review, key.below(21, 3), sum);
  }
  return table;
}

}  // namespace boostbin
