#include "selection/backtest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "boostbin/error.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

struct TimeUnit {
  std::string_view name;
  std::string_view aliases;
  double days;
};

constexpr std::array<TimeUnit, 5> time_units{{{"s", "sec second seconds", 1.0 / 86'400},
                                              {"min", "minute minutes", 1.0 / 1440},
                                              {"h", "hour hours", 1.0 / 24},
                                              {"d", "day days", 1},
                                              {"w", "week weeks", 7}}};

double parse_length(std::string_view flag, std::string_view text, bool is_of_dates) {
  const size_t end = text.find_last_of("0123456789") + 1;
  const std::optional<double> number = parse_real(text.substr(0, end));
  const std::string_view word = without_blanks(text.substr(end));
  const TimeUnit* const unit = find_spelling(word, time_units);
  if (number >= 0.0) {
    if (is_of_dates && unit != nullptr) return *number * unit->days;
    if (word.empty() && (!is_of_dates || number == 0.0)) return *number;
  }
  throw UsageError(fmt::format("{}: '{}' is not a length of these times", flag, text),
                   is_of_dates ? "they are dates, so write it as in 7d, with s, min, h, d or w"
                               : "they are not dates, so write a plain number, of rows for "
                                 "--in-order");
}

}  // namespace

RowVector<uint32_t> Backtest::training_rows(const Folds& folds, uint32_t fold,
                                            const RowVector<double>& times) const {
  const double from = period_of(folds, fold, times).first;
  // An hour is no exact fraction of a day, and a row on an edge must not fall either way.
  const double end = from - gap - (1e-14 * std::abs(from));
  RowVector<uint32_t> rows = folds.training_rows(fold);
  std::erase_if(rows, [&](uint32_t row) {
    return (gap > 0 && times[row] >= end) || times[row] < end - window;
  });
  if (!rows.empty()) return rows;
  throw DataError(fmt::format("--gap and --window leave fold {} no rows to learn from", fold),
                  "shorten --gap, lengthen --window, or lower --folds");
}

Backtest parse_backtest(const Folding& folding, bool times_are_dates) {
  Backtest backtest;
  if (!folding.gap.empty()) backtest.gap = parse_length("--gap", folding.gap, times_are_dates);
  if (!folding.window.empty()) {
    backtest.window = parse_length("--window", folding.window, times_are_dates);
  }
  return backtest;
}

std::pair<double, double> period_of(const Folds& folds, uint32_t fold,
                                    const RowVector<double>& times) {
  const RowVector<uint32_t> rows = folds.held_out_rows(fold);
  const auto [first, last] =
      std::ranges::minmax(rows, {}, [&](uint32_t row) { return times[row]; });
  return {times[first], times[last]};
}

}  // namespace boostbin
