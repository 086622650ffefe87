#include "runtime/pager.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>

#include "boostbin/error.hpp"
#include "runtime/buffer.hpp"
#include "runtime/parallel.hpp"
#include "runtime/row_vector.hpp"

namespace boostbin {
namespace {

TEST(Pager, KeepsWhatThreadsWriteWhilePagesAreClosed) {
  const Pager pager(1, "");
  RowVector<uint64_t> numbers(4 * Pager::least_window / sizeof(uint64_t));
  ASSERT_TRUE(pager.is_paged(numbers.data()));
  with_threads(3, [&] {
    for (int pass = 0; pass < 2; ++pass) {
      parallel_ranges(numbers.size(), 1000, [&](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) numbers[index] += index;
      });
    }
  });
  EXPECT_EQ(std::accumulate(numbers.begin(), numbers.end(), uint64_t{0}),
            numbers.size() * (numbers.size() - 1));
}

TEST(Pager, ServesOnlyItsOwnThreadAndRefusesASecond) {
  const Pager pager(1, "");
  std::thread([&] {
    const RowVector<uint64_t> numbers(Pager::least_window);
    EXPECT_FALSE(pager.is_paged(numbers.data()));
    EXPECT_THROW(Pager(1, ""), ResourceError);
  }).join();
  const RowVector<uint64_t> numbers(Pager::least_window, 7);
  EXPECT_TRUE(pager.is_paged(numbers.data()));
  EXPECT_EQ(numbers.back(), 7);
}

TEST(Pager, GivesZerosWhereAnotherArrayLay) {
  const Pager pager(1, "");
  for (size_t size = 100'000; size < 400'000; size += 70'000) {
    Buffer<uint8_t> bytes(size);
    EXPECT_EQ(std::ranges::count(bytes, 0), size);
    std::ranges::fill(bytes, 7);
  }
}

TEST(Pager, PagesOnlyWhatDoesNotFit) {
  const Pager pager(size_t{4} << 20, "");
  const Buffer<uint8_t> first(600'000);
  const Buffer<uint8_t> second(600'000);
  const Buffer<uint8_t> histogram(600'000, Paging::never);
  EXPECT_FALSE(pager.is_paged(first.data()));
  EXPECT_TRUE(pager.is_paged(second.data()));
  EXPECT_FALSE(pager.is_paged(histogram.data()));
}

TEST(Pager, NamesAFolderThatItCannotUse) { EXPECT_THROW(Pager(1, "/no/such/folder"), DataError); }

TEST(PagerDeathTest, LeavesARealFaultFatal) {
  const auto fault = [] {
    const Pager pager(1, "");
    auto* const memory = static_cast<char*>(map_huge_pages(4096));
    mprotect(memory, 4096, PROT_NONE);
    std::atomic_ref(*memory).store(1);
  };
  EXPECT_DEATH(fault(), "");
}

}  // namespace
}  // namespace boostbin
