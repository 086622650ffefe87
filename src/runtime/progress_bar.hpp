#pragma once

#include <functional>
#include <string>

#include "runtime/log.hpp"
#include "runtime/stage_timer.hpp"

namespace boostbin {

/// A line at the foot of the log that says how far some work has got and how long is left. It is
/// drawn only on a terminal, and not under --quiet or --verbose. One lives at a time.
class ProgressBar {
 public:
  explicit ProgressBar(bool is_wanted = true);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `fraction` is the part of the work that is done. `status` is called only when the bar is
  /// redrawn, and the longer it takes the rarer that is, so it may work out a metric.
  void show(double fraction, const std::function<std::string()>& status);

  /// The level for plain lines that say what the bar would.
  [[nodiscard]] log::Level line_level() const {
    return is_drawn_ ? log::Level::detail : log::Level::info;
  }

 private:
  bool is_drawn_;
  Stopwatch watch_;
  double next_drawing_ = 0;
};

/// Makes room for a line of the log. The bar comes back when it is next shown.
void erase_progress_bar();

}  // namespace boostbin
