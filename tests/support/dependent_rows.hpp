#pragma once

// Tables whose rows repeat, belong to customers, or drift.

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>

#include "base/random.hpp"
#include "text/dates.hpp"

namespace boostbin {

/// About standard normal.
inline double bell(RandomKey key, uint32_t counter) {
  const RandomKey own = key.child(counter);
  return 2 * (own.unit(0) + own.unit(1) + own.unit(2) - 1.5);
}

/// The cells `a,b,c,y` of one case. The label is a noisy function of `a` and `b`.
inline std::string risk_cells(uint32_t number) {
  const RandomKey key(number);
  const double margin = 1.5 * bell(key, 0) + bell(key, 1) - 0.5;
  return fmt::format("{:.4f},{:.4f},{:.4f},{:d}", bell(key, 0), bell(key, 1), bell(key, 2),
                     key.unit(3) < 1 / (1 + std::exp(-margin)));
}

/// So many cases from `first` on, and then all again until there are `copies`.
inline std::string risks_csv(uint32_t cases, uint32_t copies = 1, uint32_t first = 0) {
  std::string csv = "a,b,c,y\n";
  for (uint32_t row = 0; row < cases * copies; ++row)
    csv += risk_cells(first + (row % cases)) + '\n';
  return csv;
}

/// The same, where each case is a `customer`, and each of its rows has its own `noise`.
inline std::string customers_csv(uint32_t cases, uint32_t visits, const std::string& prefix = "c",
                                 uint32_t first = 0) {
  std::string csv = "customer,town,noise,a,b,c,y\n";
  for (uint32_t row = 0; row < cases * visits; ++row) {
    const uint32_t number = first + (row % cases);
    csv += fmt::format("{}{},t{},{:.3f},{}\n", prefix, number, RandomKey(7).below(number, 40),
                       RandomKey(8).unit(row), risk_cells(number));
  }
  return csv;
}

/// Hours from 2025 on. `y` follows the `clock` and the `shop`, a slow swing, and noise.
inline std::string hours_csv(uint32_t hours) {
  std::string csv = "when,clock,shop,y\n";
  for (uint32_t hour = 0; hour < hours; ++hour) {
    const RandomKey key = RandomKey(9).child(hour);
    const uint32_t shop = key.below(0, 40);
    const uint32_t day = 20'089 + (hour / 24);
    const double level = 2 * std::cos(hour * std::numbers::pi / 25);
    csv += fmt::format("{} {:02}:00,{},s{},{:.3f}\n", date_text(day), hour % 24, hour % 24, shop,
                       (4 * std::sin(hour % 24 / 4.0)) + (shop % 3) + level + bell(key, 2));
  }
  return csv;
}

}  // namespace boostbin
