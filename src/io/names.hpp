#pragma once

// How a name that a user typed or saved finds its column, class or category.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace boostbin {

/// `name` without case or blanks, and with accents in one form.
std::string folded_name(std::string_view name);

/// The index of `name`: an exact match, or else the only one that ignores case and blanks.
std::optional<size_t> find_name(std::span<const std::string> names, std::string_view name);

/// The first few of `names`, quoted, for a message.
std::string list_names(std::span<const std::string> names);

}  // namespace boostbin
