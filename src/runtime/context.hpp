#pragma once

// What one call into the library runs under. It belongs to the calling thread, and `with_threads`
// lends it to that thread's team. So calls on different threads share nothing, and the loops far
// below need no argument in order to log, to stop or to allocate.

#include <cstdint>
#include <functional>
#include <string_view>

namespace boostbin {

class Pager;

namespace log {
enum class Level : uint8_t { detail, info, warning, error };
}  // namespace log

struct Context {
  /// Messages below this level are dropped.
  log::Level least_level = log::Level::info;
  /// Takes each line, from any of the team's threads. Empty for standard error.
  std::function<void(log::Level, std::string_view)> write_line;
  /// Asked between rounds and between blocks of rows, from any of the team's threads.
  std::function<bool()> should_stop;
  /// Set only under `memory_limit`.
  Pager* pager = nullptr;
};

/// That of the innermost `ContextScope` on this thread, or else `default_context()`.
const Context& context();

/// For the program, and for the C++ functions, which take no context.
Context& default_context();

/// Makes `context`, which outlives the scope, that of this thread.
class ContextScope {
 public:
  explicit ContextScope(const Context& context);
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope();

 private:
  const Context* outer_;
};

}  // namespace boostbin
