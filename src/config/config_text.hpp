#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "config/values.hpp"

namespace boostbin {

constexpr size_t most_config_bytes = size_t{4} << 20;

struct ConfigEntry {
  std::string name;
  TypedValue value;
  size_t line = 0;
  /// Under a `[heading]`, the entries below it. `value` holds them too, as a table.
  std::vector<ConfigEntry> section;
  bool is_section = false;
};

/// The entries of a config in the order of their lines. Valid TOML is read as TOML; in a line that
/// is not, such as `label: income`, what follows the key is taken as text. Throws `UsageError`.
std::vector<ConfigEntry> parse_config(std::string_view text, const std::string& origin);

}  // namespace boostbin
