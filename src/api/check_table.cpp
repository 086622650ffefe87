#include "api/check_table.hpp"

#include <fmt/core.h>

#include "base/random.hpp"

namespace boostbin {
namespace {

/// Enough for the sketch to store them sparsely.
constexpr uint32_t rare_columns = 18;

std::string check_row(uint32_t row) {
  const RandomKey draws(row);
  const uint32_t fine = draws.below(0, 5000);
  const uint32_t coarse = draws.below(1, 5);
  const bool has_missing = draws.below(2, 4) == 0;
  const uint32_t colour = draws.below(3, 7);
  // Squaring makes some towns common and most rare.
  const uint32_t town = draws.below(4, 400) * draws.below(4, 400) / 400;
  uint32_t signal = (fine / 250) + (coarse * (has_missing ? 1 : 4)) + (colour * 5 % 7 * 2) +
                    (town % 3 * 6) + draws.below(5, 12);

  std::string rare;
  for (uint32_t column = 0; column < rare_columns; ++column) {
    const uint32_t value = draws.below(10 + column, 40) == 0 ? 1 + draws.below(100 + column, 9) : 0;
    signal += 4 * value;
    rare += fmt::format(",{}", value);
  }
  return fmt::format("{},k{},{},{}.5,{},{},{},c{},t{}{}\n", signal > 36 ? 1 : 0, signal / 12 % 3,
                     signal + 1, draws.below(6, 4), fine, coarse,
                     has_missing ? "" : std::to_string(draws.below(7, 100)), colour, town, rare);
}

}  // namespace

std::string check_table(uint32_t rows) {
  std::string text = "flag,kind,amount,weight,fine,coarse,patchy,colour,town";
  for (uint32_t column = 0; column < rare_columns; ++column) text += fmt::format(",rare{}", column);
  text += '\n';
  for (uint32_t row = 0; row < rows; ++row) text += check_row(row);
  return text;
}

}  // namespace boostbin
