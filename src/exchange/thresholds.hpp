#pragma once

// A row goes left here when float32 x <= t, in XGBoost when float32 x < t, and in LightGBM when
// float64 x <= t. These carry a threshold from one rule to another.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include "exchange/text.hpp"

namespace boostbin {

constexpr float infinite_float = std::numeric_limits<float>::infinity();

/// LightGBM reads any cell up to this size as 0.
constexpr float lightgbm_zero = 1e-35F;

inline float float_above(float number) { return std::nextafter(number, infinite_float); }
inline float float_below(float number) { return std::nextafter(number, -infinite_float); }

/// What the shortest decimal spelling of `number` reads as in another precision.
template <typename To>
To respelt(auto number) {
  const std::string text = real_text(number);
  auto result = static_cast<To>(number);  // It stands if the text is out of range.
  std::from_chars(text.data(), text.data() + text.size(), result);
  return result;
}

/// The largest float64 that rounds to at most `threshold`, so a float64 goes where its rounding
/// does.
inline double lightgbm_threshold(float threshold) {
  if (threshold == infinite_float) return threshold;
  // In rounding, infinity stands where the next float would be.
  const auto place = [](double number) { return std::clamp(number, -0x1p128, 0x1p128); };
  const double middle = (place(threshold) + place(float_above(threshold))) / 2;
  return static_cast<float>(middle) <= threshold ? middle : std::nextafter(middle, -0x1p128);
}

inline float threshold_from_lightgbm(double threshold) {
  if (std::abs(threshold) <= lightgbm_zero)
    return threshold < 0 ? float_below(-lightgbm_zero) : lightgbm_zero;

  // Only the cells that round to the nearest float are in doubt, and they follow that float. But
  // a threshold such as 0.15000000000000002 lies between decimals, and then they follow 0.15.
  const auto nearest = static_cast<float>(threshold);
  const auto decimal = respelt<double>(nearest);
  const bool is_decimal = std::abs(decimal - threshold) <= 1e-13 * std::abs(threshold);
  return (is_decimal ? decimal : nearest) <= threshold ? nearest : float_below(nearest);
}

}  // namespace boostbin
