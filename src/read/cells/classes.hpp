#pragma once

// Which spellings of a label are one class.

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "boostbin/parameters.hpp"
#include "text/names.hpp"

namespace boostbin {

/// `text` as it is written, unless only its file's marks or an exponent make it `number`, which is
/// NaN for other text.
std::string class_name(std::string_view text, double number);

/// Equal for the names of one class. `+1`, `1` and `1.0` are one, since tools rewrite them so, but
/// `007` is not `7`, nor `1.10` `1.1`.
std::string class_code(std::string_view name);

/// Finds a label among the classes, however it is spelt.
class ClassIndex {
 public:
  explicit ClassIndex(const Names& classes);

  /// `number` is the value of `text`, or NaN.
  [[nodiscard]] std::optional<size_t> find(std::string_view text, double number) const;
  [[nodiscard]] const Names& classes() const { return classes_; }
  [[nodiscard]] const NameIndex& by_name() const { return by_name_; }

 private:
  Names classes_;
  NameIndex by_name_;
  std::map<std::string, size_t> by_code_;
  std::multimap<double, size_t> by_number_;
};

}  // namespace boostbin
