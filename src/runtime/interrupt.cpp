#include "runtime/interrupt.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <utility>

#include "boostbin/error.hpp"
#include "runtime/context.hpp"

namespace boostbin {
namespace {

// A signal handler may touch nothing but lock-free atomics.
std::array<std::atomic<const char*>, 64> temporary_paths;
std::atomic<int> deferrals;
std::atomic<int> pending_signal;

constexpr int status_after(int signal) { return 128 + signal; }

void on_interrupt(int signal) {
  if (deferrals > 0 && pending_signal.exchange(signal) == 0) return;
  for (auto& slot : temporary_paths) {
    if (const char* path = slot.exchange(nullptr)) unlink(path);
  }
  _exit(status_after(signal));
}

void handle_signal(int signal, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

bool is_ignored(int signal) {
  struct sigaction action = {};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

}  // namespace

void install_signal_handlers() {
  handle_signal(SIGINT, on_interrupt);
  handle_signal(SIGTERM, on_interrupt);
  if (!is_ignored(SIGHUP)) handle_signal(SIGHUP, on_interrupt);  // It is ignored under nohup.
  // These become errors from `write`, where it is known which file failed.
  handle_signal(SIGPIPE, SIG_IGN);
  handle_signal(SIGXFSZ, SIG_IGN);
}

DeferredInterrupts::DeferredInterrupts() { ++deferrals; }

DeferredInterrupts::~DeferredInterrupts() { --deferrals; }

bool interrupt_pending() {
  return pending_signal != 0 || (context().should_stop && context().should_stop());
}

void throw_if_interrupted(const std::string& remedy) {
  if (!interrupt_pending()) return;
  throw Error(status_after(pending_signal != 0 ? pending_signal.load() : SIGINT), "interrupted",
              remedy);
}

TemporaryPath::TemporaryPath(std::string path) : path_(std::move(path)) {
  for (; slot_ < temporary_paths.size(); ++slot_) {
    const char* vacant = nullptr;
    if (temporary_paths[slot_].compare_exchange_strong(vacant, path_.c_str())) return;
  }
  throw ResourceError("too many files are being written at once");
}

TemporaryPath::~TemporaryPath() {
  unlink(path_.c_str());
  // An empty slot means that a handler on another thread is using the path, and will end us.
  while (temporary_paths[slot_].exchange(nullptr) == nullptr) pause();
}

}  // namespace boostbin
