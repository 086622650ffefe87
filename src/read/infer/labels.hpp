#pragma once

// From the labels that a table holds to its objective and classes.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "boostbin/parameters.hpp"
#include "data/schema.hpp"
#include "task/traits.hpp"
#include "text/cells.hpp"
#include "text/dictionary.hpp"

namespace boostbin {

/// The distinct labels, until there are too many for classes.
class LabelProfile {
 public:
  /// `values` are NaN where a cell is text.
  void see(const Cells& cells, std::span<const double> values, const std::string& column);
  void merge(const LabelProfile& other);
  void save(ByteWriter& out) const;
  void merge(ByteReader& saved);

  [[nodiscard]] bool has_many() const;
  [[nodiscard]] uint64_t rows() const { return rows_; }
  [[nodiscard]] uint64_t text_rows() const { return text_rows_; }
  /// In the order of classes. Numbers are in their shortest form, unless there is text too.
  [[nodiscard]] Names distinct() const;
  [[nodiscard]] bool are_whole_numbers() const;

 private:
  void add(std::string_view spelling, double value);

  Dictionary spellings_;
  std::vector<double> values_;
  std::vector<uint32_t> codes_;
  uint64_t rows_ = 0;
  uint64_t text_rows_ = 0;
};

/// The objective that is given, or that follows from the roles alone.
std::optional<ObjectiveKind> objective_from_keys(const Parameters& parameters, const Roles& roles);

/// Whether the labels are numbers, among which any text is a fault.
bool text_is_stray(const LabelProfile& labels, std::optional<ObjectiveKind> objective);

struct Task {
  ObjectiveKind objective = ObjectiveKind::squared;
  Names classes;
};

/// `where` starts each message, and names the file and column.
Task resolve_task(const LabelProfile& labels, std::optional<ObjectiveKind> objective,
                  const Setting<std::string>& positive, const std::string& where);

}  // namespace boostbin
