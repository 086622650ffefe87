#pragma once

// What a signal does. By default an interrupt removes the temporary files and ends the program at
// once; a loop that has work to save can ask to be told instead.

#include <cstddef>
#include <string>

namespace boostbin {

/// For `main`. A library caller keeps its own handlers, and is never interrupted.
void install_signal_handlers();

/// While one lives, the first SIGINT or SIGTERM is only recorded. A second acts at once.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();
};

/// Whether a signal was recorded, or the context says to stop.
bool interrupt_pending();

/// If an interrupt is pending, throws an `Error` with status 130 or 143 and this `remedy`.
void throw_if_interrupted(const std::string& remedy = {});

/// Removes `path` when it is destroyed, or when a signal ends the program first.
class TemporaryPath {
 public:
  explicit TemporaryPath(std::string path);
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  size_t slot_ = 0;
};

}  // namespace boostbin
