#pragma once

// How `memory_limit` is kept. While a pager lives, the arrays that grow with the rows lie in one
// file under `temp_dir`, mapped with no access. Touching one faults, and the handler opens that
// page, first closing all the others if they fill the window that the limit leaves. So no loop can
// pass the limit, and none need know of it; a loop is fast if it goes through its arrays in order.
// A system call does not fault but fails, so none may be given paged memory.

#include <atomic>
#include <csignal>
#include <cstddef>
#include <mutex>
#include <set>
#include <span>
#include <string>

#include "runtime/buffer.hpp"
#include "runtime/context.hpp"
#include "runtime/scratch_file.hpp"

namespace boostbin {

/// Joins the context of the thread that makes it, and outlives the arrays that are made there in
/// its time. A process has one handler for faults, so a second pager is refused.
class Pager {
 public:
  /// Pages get this much whatever the limit, or nothing would move.
  static constexpr size_t least_window = size_t{4} << 20;

  Pager(size_t limit, const std::string& temp_dir);
  ~Pager();

  /// Null when there is no limit.
  static Pager* active() { return context().pager; }

  /// Zeroed memory, or null if there are too few bytes to matter. Arrays are not paged while they
  /// fit in a quarter of the limit.
  void* allocate(size_t bytes, Paging paging = Paging::allowed);
  /// Keeps this much of that quarter for the arrays that are paged as a last resort.
  void hold_back(size_t bytes) { held_back_ = bytes; }
  /// Returns false if the memory did not come from `allocate`.
  bool release(void* memory, size_t bytes);
  [[nodiscard]] bool is_paged(const void* memory) const;

  void expect_arrays(size_t count) { arrays_ = count; }
  /// Closes all pages, unless this many more bytes of them fit in the window.
  void evict_for(size_t bytes);

  [[nodiscard]] size_t limit() const { return limit_; }
  /// What the limit leaves beside the memory that is not paged.
  [[nodiscard]] size_t spare_bytes();
  [[nodiscard]] size_t window_bytes();
  struct FixedBytes {
    size_t now = 0;
    size_t most = 0;
  };
  /// The memory that could not be paged under any limit. Closes all pages, to measure it.
  [[nodiscard]] FixedBytes fixed_bytes();

  /// The process's peak, if that has passed the limit in the pager's time, and else 0.
  [[nodiscard]] size_t peak_past_limit() const;

  /// The lowest limit for a run that holds `fixed` bytes, goes through `arrays` side by side, and
  /// may take `sudden` more bytes without touching a page.
  static size_t least_limit(size_t fixed, size_t arrays, size_t sudden);

 private:
  struct Residence {
    size_t anonymous = 0;
    size_t from_files = 0;
  };

  static void on_fault(int signal, siginfo_t* fault, void* context);
  std::span<char> open_page(const char* address);
  void close_pages();
  [[nodiscard]] Residence residence() const;
  [[nodiscard]] size_t without_arrays(size_t unpaged) const;

  Context context_ = context();
  ContextScope scope_{context_};
  size_t limit_;
  ScratchFile file_;
  char* start_;
  int statistics_;
  size_t earlier_peak_;
  struct sigaction earlier_segv_{};
  struct sigaction earlier_bus_{};

  std::mutex unpaged_mutex_;
  std::set<void*> unpaged_arrays_;
  size_t held_back_ = 0;

  std::atomic<size_t> arrays_ = 0;
  std::atomic<size_t> unpaged_array_bytes_ = 0;
  std::atomic<size_t> program_bytes_ = 0;
  std::atomic<size_t> most_fixed_bytes_ = 0;

  /// Guards the rest. A mutex may not be used in a signal handler.
  std::atomic_flag busy_;
  size_t open_bytes_ = 0;
  size_t open_pages_ = 0;
};

/// Makes any pages small enough for loops that go through this many arrays side by side.
void expect_arrays(size_t count);
/// That count for threads that each read a row's margins and targets, and write as much again.
size_t arrays_of_margins(size_t outputs);

/// Leaves all that is spare to work that takes much memory and touches no page.
void close_pages();

/// How many items of this size a loop may go to and fro among, and still be fast. With no pager,
/// that is any number.
size_t items_within_reach(size_t item_bytes);

}  // namespace boostbin
