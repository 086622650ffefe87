#pragma once

#include <string>
#include <string_view>

namespace boostbin {

/// The values of `fold_by` that name no column.
constexpr std::string_view fold_by_none = "none";
constexpr std::string_view fold_by_duplicates = "duplicates";

/// How rows depend on each other, and so how they may be parted. At most one of the first three is
/// set, as the keys of those names are.
struct FoldRule {
  std::string fold_by;
  std::string time;
  bool in_order = false;
  /// Whether `auto` found it, as none was given.
  bool is_found = false;
  /// Whether the `fold_by` column that it found is a measurement rather than an identifier.
  bool keeps_feature = false;
  bool times_are_dates = false;

  [[nodiscard]] bool is_set() const { return !fold_by.empty() || !time.empty() || in_order; }
  /// The one whose cells it needs, if any.
  [[nodiscard]] std::string column() const {
    return fold_by.empty() || fold_by == fold_by_none || fold_by == fold_by_duplicates ? time
                                                                                       : fold_by;
  }
};

}  // namespace boostbin
