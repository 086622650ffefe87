#pragma once

// Finds the best splits of a batch of nodes. The unit of work is one tile of a pair of siblings:
// fill the smaller one's histogram, subtract it from the parent's, and search both, all while the
// tile is in cache. A large node is first divided among threads by blocks. Among ranks, all
// the histograms are filled first, and added up in one allreduce.

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "cpu/histogram.hpp"
#include "cpu/row_order.hpp"
#include "cpu/tiles.hpp"
#include "tree/backend.hpp"
#include "tree/histogram_slots.hpp"

namespace boostbin::cpu {

class NodeSearcher {
 public:
  NodeSearcher(std::vector<Tile> tiles, const RowOrder& order, Cluster& cluster,
               size_t histogram_bytes);

  /// `sums` are those of this rank's rows. `packed` is for the `HistogramLayout`.
  RootResult search_root(const TreePlan& plan, const Sums& sums, bool packed,
                         const NodeSearch& search);
  /// As `Backend::expand`, once the rows are divided.
  std::vector<Split> search_children(std::span<const Expansion> batch);
  /// The smallest batch that keeps every thread busy.
  [[nodiscard]] BatchSize batch_for_all_threads(size_t likely) const;

 private:
  struct Child {
    uint32_t node = 0;
    Sums sums;
    const NodeSearch* search = nullptr;
    /// Its place among the results.
    size_t result = 0;
    HistogramSlots::Slot slot;
  };

  /// A node that is built from its rows and, if their parent's histogram is at hand, its sibling.
  struct Family {
    Child built;
    size_t rows = 0;
    std::optional<Child> derived;
  };

  /// One tile of one family.
  struct Job {
    const Family* family = nullptr;
    size_t tile = 0;
    size_t parts = 0;
    /// Among ranks: its histogram's place in the message.
    int64_t* for_allreduce = nullptr;
    Split built_split;
    Split derived_split;
    std::mutex mutex;
    size_t parts_done = 0;
    std::vector<int64_t> partial;
  };

  struct Worker {
    HistogramFiller filler;
    Buffer<int64_t> built;
  };

  void size_pool(size_t planes);
  std::vector<Split> search_families(std::span<Family> families, size_t node_count);
  void search_together(std::span<Family> families, std::span<Split> splits);
  void run_jobs(std::span<Job> jobs, size_t rows);
  void run_jobs_across_ranks(std::span<Job> jobs, size_t rows, Child& first);
  void give_slot(Family& family);
  void run(Job& job, size_t part);
  void merge_part(Job& job, const TileHistogram& own);
  void finish(Job& job, const TileHistogram& built);
  [[nodiscard]] TileHistogram view(int64_t* sums, size_t tile) const;
  TileHistogram kept_view(uint32_t slot, size_t tile);
  /// Where a job's whole histogram goes, if it has a lasting place.
  std::optional<TileHistogram> home_of(const Job& job);

  std::vector<Tile> tiles_;
  const RowOrder& order_;
  Cluster& cluster_;
  size_t histogram_bytes_;
  /// Where each tile's bins start among all, and then their total.
  std::vector<size_t> first_bins_{0};
  /// The cells in a row of all the tiles.
  size_t row_cost_ = 0;
  size_t most_cells_ = 0;
  std::vector<Worker> workers_;

  const TreePlan* plan_ = nullptr;
  size_t root_rows_ = 0;
  HistogramLayout layout_;
  size_t planes_ = 0;
  /// For each tile, what the tree uses of it.
  std::vector<std::vector<uint32_t>> tree_features_;
  std::vector<std::vector<uint32_t>> tree_columns_;
  HistogramSlots slots_{0};
  /// The histograms kept for subtraction, by slot.
  std::vector<Buffer<int64_t>> kept_;
  /// What each of those has room for.
  size_t kept_planes_ = 0;
  /// The most families whose unfinished histograms fit in memory at once.
  size_t most_families_ = 1;
  std::vector<int64_t> message_;
};

}  // namespace boostbin::cpu
