#include "runtime/progress_bar.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace boostbin {
namespace {

std::atomic<size_t> drawn_width;

bool terminal_can_redraw() {
  const char* const kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string time_left(double fraction, double seconds_so_far) {
  if (fraction <= 0) return "?:??";
  const int64_t seconds = std::llround(std::ceil(seconds_so_far * (1 - fraction) / fraction));
  if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

/// Blanks cover the old line, so the terminal need know no escape codes.
void draw_line(std::string line) {
  const size_t width = line.size();
  line.resize(std::max(width, drawn_width.exchange(width)), ' ');
  if (!line.empty()) std::fputs(('\r' + line + (width == 0 ? "\r" : "")).c_str(), stderr);
}

}  // namespace

ProgressBar::ProgressBar(bool is_wanted)
    : is_drawn_(is_wanted && !context().write_line && log::enabled(log::Level::info) &&
                !log::enabled(log::Level::detail) && terminal_can_redraw()) {}

ProgressBar::~ProgressBar() { erase_progress_bar(); }

void ProgressBar::show(double fraction, const std::function<std::string()>& status) {
  if (!is_drawn_) return;
  const double now = watch_.seconds();
  if (now < next_drawing_ && drawn_width > 0) return;
  fraction = std::clamp(fraction, 0.0, 1.0);
  constexpr size_t length = 16;
  const std::string line =
      fmt::format("[{:<{}}] {} left  {}", std::string(std::lround(fraction * length), '#'), length,
                  time_left(fraction, now), printable(status()));
  // A line that reached the edge would wrap, and could not be drawn over.
  draw_line(line.substr(0, terminal_width() - 1));
  // Ten drawings a second at most, and a thirtieth of the time.
  next_drawing_ = now + std::max(0.1, 30 * (watch_.seconds() - now));
}

void erase_progress_bar() { draw_line({}); }

}  // namespace boostbin
