#include "cuda/partition.hpp"
#include "cuda/team.cuh"
#include "objective/pointwise.hpp"

namespace boostbin::cuda {
namespace {

constexpr uint32_t rows_per_thread = 8;
constexpr uint32_t rows_per_warp = rows_per_thread * warp_lanes;
constexpr uint32_t tile_rows = rows_per_thread * block_threads;

struct TileShared {
  uint32_t warp_lefts[block_threads / warp_lanes];
  /// The space that the tile has claimed in each child.
  RowEntry* left;
  RowEntry* right;
};

/// One thread's rows of a tile. A warp takes consecutive rows, and they stay in order within the
/// tile, so that later gathers stay close together.
class Tile {
 public:
  BOOSTBIN_DEVICE Tile(size_t tile, size_t rows)
      : first_(tile * tile_rows),
        count_(static_cast<uint32_t>(smaller<size_t>(tile_rows, rows - first_))) {}

  /// `entry_at(index)` makes each entry. All of them are asked for before any is used.
  template <typename EntryAt>
  BOOSTBIN_DEVICE void load(EntryAt entry_at) {
    for (uint32_t item = 0; item < rows_per_thread; ++item) {
      if (place(item) < count_) entries_[item] = entry_at(first_ + place(item));
    }
  }

  template <typename IsLeft>
  BOOSTBIN_DEVICE void vote(IsLeft is_left) {
    for (uint32_t item = 0; item < rows_per_thread; ++item) {
      ballots_[item] = place(item) < count_ && is_left(entries_[item]) ? 1 : 0;
    }
    for (uint32_t& ballot : ballots_) ballot = __ballot_sync(all_lanes, static_cast<int>(ballot));
  }

  /// Adds the entries to the nodes. With no `right`, those that go there are dropped.
  BOOSTBIN_DEVICE void scatter(TileShared& shared, NodeTask* left, NodeTask* right) const {
    uint32_t lefts_before = claim(shared, left, right);
    RowEntry* const left_rows = shared.left;
    RowEntry* const right_rows = shared.right;
    const uint32_t own_bit = 1U << (threadIdx.x % warp_lanes);
    for (uint32_t item = 0; item < rows_per_thread; ++item) {
      const uint32_t rank = lefts_before + __popc(ballots_[item] & (own_bit - 1));
      if ((ballots_[item] & own_bit) != 0) {
        left_rows[rank] = entries_[item];
      } else if (right != nullptr && place(item) < count_) {
        right_rows[place(item) - rank] = entries_[item];
      }
      lefts_before += __popc(ballots_[item]);
    }
  }

 private:
  BOOSTBIN_DEVICE static uint32_t place(uint32_t item) {
    return (threadIdx.x / warp_lanes * rows_per_warp) + (item * warp_lanes) +
           (threadIdx.x % warp_lanes);
  }

  /// Returns how many rows of earlier warps go left.
  BOOSTBIN_DEVICE uint32_t claim(TileShared& shared, NodeTask* left, NodeTask* right) const {
    const uint32_t own_warp = threadIdx.x / warp_lanes;
    uint32_t own_lefts = 0;
    for (const uint32_t ballot : ballots_) own_lefts += __popc(ballot);
    if (threadIdx.x % warp_lanes == 0) shared.warp_lefts[own_warp] = own_lefts;
    __syncthreads();

    uint32_t before = 0;
    for (uint32_t warp = 0; warp < own_warp; ++warp) before += shared.warp_lefts[warp];
    if (threadIdx.x == block_threads - 1) {
      const uint32_t lefts = before + own_lefts;
      const uint32_t rights = count_ - lefts;
      shared.left = left->edge + atomicAdd(&left->row_count, lefts);
      shared.right =
          right == nullptr ? nullptr : right->edge - atomicAdd(&right->row_count, rights) - rights;
    }
    __syncthreads();
    return before;
  }

  size_t first_;
  uint32_t count_;
  RowEntry entries_[rows_per_thread];
  uint32_t ballots_[rows_per_thread] = {};
};

struct SampleShared {
  TileShared tile;
  Sums totals[block_threads];
};

__global__ void __launch_bounds__(block_threads)
    sample_kernel(DeviceSpan<const Gradient> gradients, Quantiser quantiser, SumFormat format,
                  NodeTask* root) {
  constexpr uint32_t left_out = ~0U;
  SampleShared& shared = *shared_memory<SampleShared>();
  Sums total;
  Tile tile(blockIdx.x, gradients.size);
  tile.load([&](size_t index) {
    const auto row = static_cast<uint32_t>(index);
    const Gradient given = gradients[row];
    const float factor = quantiser.sampler.factor(row, given);
    if (factor == 0) return RowEntry{left_out};
    const Gradient gradient = weighted(given, factor);
    RowEntry entry{row, row};
    if (quantiser.wide) {
      const Sums sums = quantiser.quantise(row, gradient);
      format.wide[row] = {sums.gradient, sums.hessian};
    } else {
      entry.gradient = quantiser.narrow(row, gradient);
    }
    total = total + format.of_row(entry);
    return entry;
  });
  tile.vote([](RowEntry entry) { return entry.row != left_out; });
  tile.scatter(shared.tile, root, nullptr);

  total = reduce_block(total, shared.totals, [](Sums one, Sums other) { return one + other; });
  if (threadIdx.x == 0) {
    atomic_add(root->total.gradient, total.gradient);
    atomic_add(root->total.hessian, total.hessian);
    atomic_add(root->total.rows, total.rows);
  }
}

/// A division, and the blocks that take its tiles.
struct DivisionJob {
  Division division;
  size_t begin = 0;
  size_t end = 0;
};

__global__ void __launch_bounds__(block_threads)
    partition_kernel(DeviceSpan<const DivisionJob> jobs, DeviceSpan<NodeTask> children) {
  const size_t number = job_at(jobs, blockIdx.x);
  const Division division = jobs[number].division;
  Tile tile(blockIdx.x - jobs[number].begin, division.rows.size);
  tile.load([&](size_t index) { return division.rows[index]; });
  tile.vote([&](RowEntry entry) { return division.route.sends_left(entry.row); });
  tile.scatter(*shared_memory<TileShared>(), &children[2 * number], &children[(2 * number) + 1]);
}

}  // namespace

void sample_rows(Stream& stream, DeviceSpan<const Gradient> gradients, const Quantiser& quantiser,
                 const SumFormat& format, NodeTask* root) {
  if (gradients.size == 0) return;
  launch(stream, sample_kernel,
         {dim3(divide_up(gradients.size, tile_rows)), block_threads, sizeof(SampleShared)},
         gradients, quantiser, format, root);
}

void partition(Stream& stream, std::span<const Division> divisions, DeviceSpan<NodeTask> children) {
  std::vector<DivisionJob> jobs;
  size_t tiles = 0;
  for (const Division& division : divisions) {
    jobs.push_back({division, tiles, tiles + divide_up(division.rows.size, tile_rows)});
    tiles = jobs.back().end;
  }
  if (tiles == 0) return;
  launch(stream, partition_kernel, {dim3(tiles), block_threads, sizeof(TileShared)},
         stream.send(jobs), children);
}

}  // namespace boostbin::cuda
