#pragma once

// Which features are derived from a table's dates and text.

#include <cstdint>
#include <span>
#include <vector>

#include "boostbin/parameters.hpp"
#include "data/survey.hpp"

namespace boostbin {

/// Gathers what the input columns offer, and then adds the derived ones after them.
class DerivedColumns {
 public:
  /// `sorted` is a sample of the column's dates.
  void add_dates(uint32_t column, std::span<const double> sorted);
  void add_words(uint32_t column, const Names& vocabulary);
  void append_to(Survey& survey) const;

 private:
  struct Dates {
    uint32_t column = 0;
    bool needs_float64 = false;
  };

  std::vector<Dates> dates_;
  std::vector<Derivation> numbers_;
  std::vector<Derivation> words_;
};

}  // namespace boostbin
