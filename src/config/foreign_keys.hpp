#pragma once

// Keys of other tools that have no twin among ours.

#include <span>
#include <string_view>

namespace boostbin {

struct ForeignKey {
  std::string_view name;
  /// Separated by blanks, as are the values.
  std::string_view aliases;
  /// The values at which it asks for nothing that boostbin does not do anyway. Empty for all.
  std::string_view harmless_values;
  /// The remedy for any other value.
  std::string_view advice;

  [[nodiscard]] bool is_harmless_at(std::string_view value) const;
};

std::span<const ForeignKey> foreign_keys();

}  // namespace boostbin
