#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace boostbin {

/// A column that is wanted beside the features and targets, whether or not a model reads it.
struct SideColumn {
  std::string name;
  /// The flag that named it, for messages.
  std::string_view flag;
  /// Whether it is read as numbers or dates, with none missing, rather than as text.
  bool holds_times = false;

  /// Reading fills one of these, with an entry for each row that is kept.
  std::vector<std::string> texts;
  std::vector<double> times;
};

}  // namespace boostbin
