#pragma once

// A key's value, from what was typed and back to TOML.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/keys.hpp"

namespace boostbin {

/// What was typed for a key. Only the key knows its type, so `"6"` and `6` are the same text.
struct TypedValue {
  std::string text;
  bool is_list = false;
  std::vector<TypedValue> items;
  /// For an item of a table, its name there.
  std::optional<std::string> name;
};

/// Sets `key`, or with `extend` adds to its list. Throws `UsageError`, which starts with `place`.
void assign_value(const std::string& place, const Key& key, const TypedValue& value,
                  bool extend = false);

/// Throws `UsageError`, with only the cause, if the key's value is not one that it allows.
void check_value(const Key& key);

std::string value_toml(const Key& key);

/// Whether the value is an empty text or list.
bool is_unset(const Key& key);

/// The values that the key allows, such as "4 to 65535". Empty if any of its type will do.
std::string allowed_values(const Key& key);

}  // namespace boostbin
