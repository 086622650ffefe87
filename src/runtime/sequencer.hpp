#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <limits>
#include <mutex>
#include <thread>

namespace boostbin {

/// Lets pieces through the serial steps in order, and stops those after one that has failed.
class Sequencer {
 public:
  using Counter = std::atomic<uint64_t>;

  /// Runs `step` once `counter` reaches `piece`. Returns false if an earlier piece has failed.
  bool take(Counter& counter, uint64_t piece, const auto& step) {
    const auto decided = [&] { return counter == piece || failed_piece_ < piece; };
    // The piece before is nearly always about to finish, and sleeping would cost more.
    constexpr int looks = 200;
    for (int look = 0; look < looks && !decided(); ++look) std::this_thread::yield();
    if (!decided()) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, decided);
    }
    if (failed_piece_ < piece) return false;
    step();
    const std::scoped_lock lock(mutex_);
    ++counter;
    changed_.notify_all();
    return true;
  }

  /// Records the exception being handled.
  void fail(uint64_t piece) {
    const std::scoped_lock lock(mutex_);
    if (piece > failed_piece_) return;
    failed_piece_ = piece;
    failure_ = std::current_exception();
    changed_.notify_all();
  }

  [[nodiscard]] bool failed() const { return failed_piece_ != no_piece; }
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr uint64_t no_piece = std::numeric_limits<uint64_t>::max();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<uint64_t> failed_piece_ = no_piece;
  std::exception_ptr failure_;
};

}  // namespace boostbin
