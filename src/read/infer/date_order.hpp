#pragma once

// Which of the common formats a column's dates are in. No cell can show that alone: `03/04/2024`
// is in March only because the column also holds `03/25/2024`.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "read/infer/column_type.hpp"
#include "text/date_formats.hpp"
#include "text/dictionary.hpp"

namespace boostbin {

class DateCensus {
 public:
  /// Returns whether `text` is a date in ISO 8601 or any common format.
  bool add(std::string_view text, uint64_t rows);

  /// The most rows that one format reads, counting those in ISO 8601.
  [[nodiscard]] uint64_t fitting_rows() const;
  /// The column of `texts` as dates. Of formats that fit alike, the order of `given` picks one.
  [[nodiscard]] Typing typing(const Dictionary& texts, std::string_view given) const;

 private:
  uint64_t iso_rows_ = 0;
  std::array<uint64_t, common_date_formats> rows_{};
};

}  // namespace boostbin
