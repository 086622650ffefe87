#pragma once

// How the keys were typed. Another tool's name keeps the meaning that it has in that tool.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "boostbin/parameters.hpp"
#include "text/spelling.hpp"

namespace boostbin {

/// Column numbers from 0, in groups, or else a direction for each column.
using NumberGroups = std::vector<std::vector<int64_t>>;

/// One mention of a key.
struct Mention {
  std::string spelling;
  /// The flag, or the line and the key, for messages.
  std::string place;
  /// 0 for a flag.
  size_t line = 0;
  /// There, even a name that we share has LightGBM's meaning.
  bool in_lightgbm_config = false;
  /// What must wait for the data's header before it can be assigned.
  NumberGroups numbers;
  /// The value of a key that has no twin here.
  std::string text;

  [[nodiscard]] bool is_spelt(std::string_view names) const {
    return is_spelling_of(spelling, "", names);
  }
};

struct Wording {
  /// By the key's first name, be it ours or a `ForeignKey`'s.
  std::map<std::string_view, Mention> mentions;
  bool has_lightgbm_config = false;

  /// Null if the key was not typed.
  [[nodiscard]] const Mention* find(std::string_view name) const {
    const auto found = mentions.find(name);
    return found == mentions.end() ? nullptr : &found->second;
  }
};

/// The names of all the columns of the training data, in order. None for LibSVM.
using ColumnLister = std::function<Names(const Parameters&)>;

}  // namespace boostbin
