#pragma once

// Flags as people type them: in any case, with underscores, or by another tool's name.

#include <map>
#include <span>
#include <string>

#include "command.hpp"

namespace boostbin {

inline bool is_flag(const Option& option) { return option.name.starts_with('-'); }

struct TidyWords {
  /// Each flag by its own name, and followed by exactly one value if it takes any.
  Names words;
  /// The name that was last typed for a flag, without its dashes.
  std::map<const Option*, std::string> spellings;
};

/// Throws `UsageError` for an unknown flag, suggesting the nearest.
TidyWords tidy_words(const Command& command, std::span<const std::string> words);

}  // namespace boostbin
