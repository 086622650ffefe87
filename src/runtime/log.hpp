#pragma once

// Messages for the user, on standard error unless the context takes them.

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/context.hpp"

namespace boostbin {

/// `text` with control characters and broken UTF-8 spelt as escapes, so that a terminal shows it
/// and does not obey it. Every logged line passes through here.
std::string printable(std::string_view text);

namespace log {

/// Of the default context.
void set_level(Level least);
Level level();
bool enabled(Level level);
/// Drops all but errors, with no change to `enabled`, on which ranks must agree.
void leave_to_root();
void write(Level level, std::string_view line);

template <typename... Arguments>
void detail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::detail, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <typename... Arguments>
void info(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::info, fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <typename... Arguments>
void warning(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  write(Level::warning, fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace log
}  // namespace boostbin
