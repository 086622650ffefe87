#pragma once

// Scans, reductions and sorts by threads that work together. Every member must make the call.

#include <cstdint>

#include "base/portable_math.hpp"
#include "cuda/launch.cuh"

namespace boostbin::cuda {

template <typename T>
struct Scanned {
  /// The sum over the members of lower rank.
  T before;
  T total;
};

/// One thread.
struct SoloTeam {
  static constexpr uint32_t size = 1;
  [[nodiscard]] BOOSTBIN_DEVICE uint32_t rank() const { return 0; }

  template <typename T>
  [[nodiscard]] BOOSTBIN_DEVICE Scanned<T> scan(T value) const {
    return {T{}, value};
  }
};

struct WarpTeam {
  static constexpr uint32_t size = warp_lanes;
  [[nodiscard]] BOOSTBIN_DEVICE uint32_t rank() const { return threadIdx.x % warp_lanes; }

  template <typename T>
  [[nodiscard]] BOOSTBIN_DEVICE Scanned<T> scan(T value) const {
    T sum = value;
    for (uint32_t distance = 1; distance < size; distance *= 2) {
      const T below =
          by_words(sum, [=](Word word) { return __shfl_up_sync(all_lanes, word, distance); });
      if (rank() >= distance) sum = sum + below;
    }
    return {sum - value,
            by_words(sum, [](Word word) { return __shfl_sync(all_lanes, word, size - 1); })};
  }

 private:
  using Word = unsigned long long;

  template <typename T, typename Shuffle>
  BOOSTBIN_DEVICE static T by_words(T value, Shuffle shuffle) {
    static_assert(sizeof(T) % sizeof(Word) == 0);
    Word words[sizeof(T) / sizeof(Word)];
    __builtin_memcpy(words, &value, sizeof value);
    for (Word& word : words) word = shuffle(word);
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
    return value;
  }
};

/// A block of `Threads` threads that adds up values of type `T`.
template <typename T, uint32_t Threads>
struct BlockTeam {
  struct Shared {
    T warp_totals[Threads / warp_lanes];
  };
  Shared& shared;

  static constexpr uint32_t size = Threads;
  [[nodiscard]] BOOSTBIN_DEVICE uint32_t rank() const { return threadIdx.x; }

  [[nodiscard]] BOOSTBIN_DEVICE Scanned<T> scan(T value) const {
    const Scanned<T> in_warp = WarpTeam().scan(value);
    const uint32_t own_warp = rank() / warp_lanes;
    if (WarpTeam().rank() == 0) shared.warp_totals[own_warp] = in_warp.total;
    __syncthreads();
    Scanned<T> result{in_warp.before, T{}};
    for (uint32_t warp = 0; warp < size / warp_lanes; ++warp) {
      const T total = shared.warp_totals[warp];
      if (warp < own_warp) result.before = result.before + total;
      result.total = result.total + total;
    }
    __syncthreads();
    return result;
  }
};

/// Gives every thread the block's values combined. `shared` holds one value for each thread,
/// and their number is a power of two.
template <typename T, typename Combine>
BOOSTBIN_DEVICE T reduce_block(T value, T* shared, Combine combine) {
  shared[threadIdx.x] = value;
  __syncthreads();
  for (uint32_t half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      const T other = shared[threadIdx.x + half];
      value = combine(value, other);
      shared[threadIdx.x] = value;
    }
    __syncthreads();
  }
  value = shared[0];
  __syncthreads();
  return value;
}

/// A float, which is not NaN, above a number that breaks ties. Keys sort as integers.
struct SortKey {
  uint64_t bits = 0;

  BOOSTBIN_DEVICE static SortKey of(float value, uint32_t tag) {
    return {(uint64_t{sort_key(value)} << 32) | tag};
  }
  [[nodiscard]] BOOSTBIN_DEVICE float value() const {
    return from_sort_key(static_cast<uint32_t>(bits >> 32));
  }
  [[nodiscard]] BOOSTBIN_DEVICE uint32_t tag() const { return static_cast<uint32_t>(bits); }
};

/// A bitonic sort by the whole block, in shared or global memory. Each merge starts by mirroring,
/// so that every exchange moves the lower key down, and the count need not be a power of two.
BOOSTBIN_DEVICE void sort_in_block(SortKey* keys, uint32_t count) {
  __syncthreads();
  for (uint32_t half = 1; half < count; half *= 2) {
    for (uint32_t stride = half; stride > 0; stride /= 2) {
      for (uint32_t pair = threadIdx.x;; pair += blockDim.x) {
        const uint32_t low = (2 * pair) - (pair & (stride - 1));
        if (low >= count) break;
        const uint32_t high = stride == half ? low ^ ((2 * half) - 1) : low + stride;
        if (high >= count) continue;
        const SortKey first = keys[low];
        const SortKey second = keys[high];
        if (second.bits < first.bits) {
          keys[low] = second;
          keys[high] = first;
        }
      }
      __syncthreads();
    }
  }
}

/// A member's run of [0, count), when the runs follow each other in order of rank.
struct Run {
  uint32_t begin;
  uint32_t end;
};

template <typename Team>
BOOSTBIN_DEVICE Run own_run(const Team& team, uint32_t count) {
  const auto length = static_cast<uint32_t>(divide_up(count, Team::size));
  const uint32_t begin = smaller(team.rank() * length, count);
  return {begin, smaller(begin + length, count)};
}

}  // namespace boostbin::cuda
