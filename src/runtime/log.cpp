#include "runtime/log.hpp"

#include <utf8proc.h>

#include <atomic>
#include <cstdio>

#include "runtime/progress_bar.hpp"

namespace boostbin {

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         std::ssize(text), &point);
    const bool plain = length > 0 && utf8proc_category(point) != UTF8PROC_CATEGORY_CC;
    shown += plain ? std::string(text.substr(0, length))
                   : fmt::format("\\x{:02x}", static_cast<uint8_t>(text.front()));
    text.remove_prefix(plain ? length : 1);
  }
  return shown;
}

namespace log {
namespace {

std::atomic<bool> is_left_to_root;

}  // namespace

void leave_to_root() { is_left_to_root = true; }

void set_level(Level least) { default_context().least_level = least; }

Level level() { return context().least_level; }

bool enabled(Level level) { return level >= context().least_level; }

void write(Level level, std::string_view line) {
  if (!enabled(level) || (is_left_to_root && level != Level::error)) return;
  if (context().write_line) return context().write_line(level, printable(line));
  const std::string text = (level == Level::warning ? "warning: " : "") + printable(line) + '\n';
  erase_progress_bar();
  // There is nowhere left to report a failure to write to standard error.
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

}  // namespace log
}  // namespace boostbin
