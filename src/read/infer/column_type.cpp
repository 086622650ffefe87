#include "read/infer/column_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "read/infer/date_order.hpp"
#include "read/infer/value_sample.hpp"
#include "text/amounts.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

/// Up to this many numbers or dates lose little by being categories.
constexpr uint64_t few_levels = 20;
/// Up to this many other texts among them are stand-ins, such as `unknown`, and not codes.
constexpr uint64_t few_stand_ins = 5;
/// More kinds of unit than this are words, as in `12 eggs` and `7 apples`.
constexpr size_t few_units = 8;

/// Some of a column's cells.
struct Portion {
  uint64_t rows = 0;
  uint64_t texts = 0;
  /// The first in byte order.
  std::string_view example;

  void add(const Portion& more) {
    if (texts == 0 || (more.texts != 0 && more.example < example)) example = more.example;
    rows += more.rows;
    texts += more.texts;
  }
};

struct UnitPortion : Portion {
  /// Whether any cell shows that it is no code.
  bool is_measure = false;
  bool has_fraction = false;
};

class TypeCensus {
 public:
  TypeCensus(const TextCounts& counts, const CellReader& reader, TypeHints hints)
      : counts_(counts), reader_(reader), hints_(hints) {}

  Typing run() {
    const uint64_t all_rows = counts_.kept_rows();
    for (uint32_t code = 0; code < counts_.texts().size(); ++code) {
      add({.rows = counts_.rows(code), .texts = 1, .example = counts_.texts()[code]});
      if (words_.texts > few_stand_ins && words_.rows * 2 > all_rows && !hints_.is_numeric)
        return {};
    }
    sort_out_units();
    if (flags_.rows == present_.rows && words_.rows != 0 && !hints_.is_numeric) return {};
    if (joins_numbers_ && !hints_.is_numeric) return {};
    if (are_all_numbers()) return as_numbers();
    if (known_dates_.rows == present_.rows) return {.type = ColumnType::date};
    if (formats_.fitting_rows() == present_.rows) return as_dates();
    return with_strays();
  }

 private:
  void add(const Portion& cells) {
    const std::string_view text = cells.example;
    if (text.empty()) return;
    present_.add(cells);
    const std::optional<double> number = parse_number(text, reader_.style());
    if (number == 0 || number == 1 || truth_number(text)) flags_.add(cells);
    if (number) {
      plain_.add(cells);
      add_bare(cells, *number);
      if (*number >= float64_whole_limit && std::ranges::all_of(text, is_digit)) {
        joins_numbers_ = !long_numbers_.insert(*number).second || joins_numbers_;
      }
    } else if (!add_date(cells) && !add_amount(cells)) {
      words_.add(cells);
    }
  }

  void add_bare(const Portion& cells, double number) {
    bare_.add(cells);
    has_bare_size_ = has_bare_size_ || number != 0;
  }

  bool add_date(const Portion& cells) {
    const bool is_known = reader_.value(cells.example, ColumnType::date).has_value();
    const bool is_date = formats_.add(cells.example, cells.rows) || is_known;
    if (is_known) known_dates_.add(cells);
    if (is_date) dates_.add(cells);
    return is_date;
  }

  bool add_amount(const Portion& cells) {
    const std::optional<Amount> amount = split_amount(cells.example);
    if (!amount) return false;
    std::optional<double> number = amount->value(reader_.style());
    // These cells may be the ones that show the file's marks.
    if (!reader_.style().is_resolved && amount->clue() != NumberClue::several_points) {
      if (!number) number = amount->value({.decimal = '.', .thousands = ','});
      if (!number) number = amount->value({.decimal = ',', .thousands = '.'});
    }
    if (!number) return false;
    if (amount->unit.empty()) {
      add_bare(cells, *number);
      return true;
    }
    UnitPortion& unit = units_[amount->unit];
    unit.add(cells);
    unit.is_measure |= !amount->may_be_code;
    unit.has_fraction |= *number != std::floor(*number) && amount->bound == 0;
    has_exact_amount_ |= amount->bound == 0;
    return true;
  }

  /// Codes join the words, and the commonest unit becomes the column's.
  void sort_out_units() {
    const auto is_code = [&](const auto& entry) {
      const UnitPortion& unit = entry.second;
      if (units_.size() > 1) return !unit.is_measure || may_be_name(entry.first);
      return !unit.is_measure && !unit.has_fraction && !hints_.is_numeric;
    };
    const bool are_words = units_.size() - std::ranges::count_if(units_, is_code) > few_units;
    numbers_ = bare_;
    for (const auto& entry : units_) {
      const auto& [name, unit] = entry;
      if (are_words || is_code(entry)) {
        words_.add(unit);
        continue;
      }
      numbers_.add(unit);
      if (unit.rows > in_unit_.rows) {
        other_units_.add(std::exchange(in_unit_, unit));
        unit_ = name;
      } else {
        other_units_.add(unit);
      }
    }
  }

  /// Beside `1.2k` or `12%`, a bare number is on another scale. Beside `$5` it is not.
  [[nodiscard]] bool mixes_scales() const {
    return !unit_.empty() && has_bare_size_ && !hints_.may_omit_unit && !is_currency(unit_);
  }

  [[nodiscard]] bool are_all_numbers() const {
    // Nothing but bounds or brackets, as in `<=50K` and `>50K`, are the names of groups.
    const bool are_names = plain_.rows == 0 && !has_exact_amount_ && bare_.texts <= few_levels;
    return bare_.rows + in_unit_.rows == present_.rows && !mixes_scales() &&
           (present_.rows == 0 || !are_names);
  }

  [[nodiscard]] Typing as_numbers() const {
    return {.type = ColumnType::number, .notation = {.unit = mixes_scales() ? "" : unit_}};
  }

  [[nodiscard]] Typing as_dates() const {
    if (known_dates_.rows >= formats_.fitting_rows()) return {.type = ColumnType::date};
    return formats_.typing(counts_.texts(), reader_.date_format());
  }

  /// As categories, many numbers or dates would lose their order, so their strays are errors.
  [[nodiscard]] Typing with_strays() const {
    const bool are_dates = dates_.rows > numbers_.rows;
    const Portion& values = are_dates ? dates_ : numbers_;
    const bool has_few_strays =
        present_.texts - values.texts <= few_stand_ins || is_nearly_all(values.rows, present_.rows);
    if (hints_.is_numeric || (values.texts > few_levels && has_few_strays) ||
        is_nearly_all(std::max(plain_.rows, known_dates_.rows), present_.rows)) {
      Typing typing = are_dates ? as_dates() : as_numbers();
      typing.doubt.clear();
      return typing;
    }
    if (values.rows * 2 <= present_.rows) return {};
    if (words_.rows != 0) {
      return {.remark = fmt::format("is over half {}, but categorical because of text such as {}",
                                    are_dates ? "dates" : "numbers", shown(words_.example))};
    }
    if (are_dates) return {.remark = "is categorical, since its dates are not in one format"};
    if (unit_.empty() || (other_units_.rows == 0 && !mixes_scales())) return {};
    return {.remark = fmt::format("is categorical, since {} and {} are not in one unit",
                                  shown(in_unit_.example),
                                  shown((other_units_.rows != 0 ? other_units_ : bare_).example))};
  }

  const TextCounts& counts_;
  const CellReader& reader_;
  TypeHints hints_;

  Portion present_;
  /// 0, 1, true and false.
  Portion flags_;
  /// Each holds the one before: plain numbers, those with brackets or bounds, those with units.
  Portion plain_;
  Portion bare_;
  Portion numbers_;
  /// Whether two long identifiers are one float64, so that only categories can keep them apart.
  bool joins_numbers_ = false;
  std::set<double> long_numbers_;
  bool has_bare_size_ = false;
  bool has_exact_amount_ = false;
  std::map<std::string, UnitPortion> units_;
  std::string unit_;
  Portion in_unit_;
  Portion other_units_;
  /// Those in ISO 8601 or `date_format`, and those in any format.
  Portion known_dates_;
  Portion dates_;
  DateCensus formats_;
  Portion words_;
};

}  // namespace

Typing infer_type(const TextCounts& counts, const CellReader& reader, TypeHints hints) {
  return TypeCensus(counts, reader, hints).run();
}

}  // namespace boostbin
