#include "cpu/node_searcher.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <utility>

#include "cpu/histogram_sums.hpp"
#include "cpu/split_search.hpp"
#include "cpu/stripes.hpp"
#include "runtime/parallel.hpp"

namespace boostbin::cpu {
namespace {

/// A batch whose histograms are larger than this goes in several messages.
constexpr size_t most_message_bytes = size_t{128} << 20;

/// The cells of a part of a node's rows that is well worth the histogram that it merges.
size_t least_part_cost(size_t tile_cells) { return 20000 + (8 * tile_cells); }

/// The bins hold running sums, so a feature's last is its total. A sparse feature's is so by
/// design.
void check_totals(const Tile& tile, std::span<const uint32_t> features, const Sums& total,
                  const TileHistogram& histogram) {
  if (tile.is_sparse()) return;
  for (const uint32_t place : features) {
    const TileFeature& feature = tile.features[place];
    if (histogram.at(feature.first_bin + feature.bins.count - 1) != total) refuse_histogram("CPU");
  }
}

}  // namespace

NodeSearcher::NodeSearcher(std::vector<Tile> tiles, const RowOrder& order, Cluster& cluster,
                           size_t histogram_bytes)
    : tiles_(std::move(tiles)),
      order_(order),
      cluster_(cluster),
      histogram_bytes_(histogram_bytes),
      tree_features_(tiles_.size()),
      tree_columns_(tiles_.size()) {
  size_t most_bins = 0;
  for (const Tile& tile : tiles_) {
    first_bins_.push_back(first_bins_.back() + tile.bins);
    row_cost_ += tile.row_cost;
    most_cells_ = std::max<size_t>(most_cells_, tile.cells);
    most_bins = std::max<size_t>(most_bins, tile.bins);
  }
  for (size_t worker = 0; worker < worker_count(); ++worker) {
    workers_.push_back(
        {HistogramFiller(most_cells_), Buffer<int64_t>(3 * most_bins, Paging::never)});
  }
}

void NodeSearcher::size_pool(size_t planes) {
  const auto bytes_of_bins = [&](size_t bins) {
    return ((kept_planes_ * bins) + 1) * sizeof(int64_t);
  };
  planes_ = planes;
  // Trees may be packed and not by turns, and should not each pay for fresh memory.
  if (planes > kept_planes_) kept_.clear();
  kept_planes_ = std::max(kept_planes_, planes);
  const size_t whole = bytes_of_bins(first_bins_.back());
  size_t kept_bytes = histogram_bytes_;
  most_families_ = std::numeric_limits<size_t>::max() / 2;
  if (Pager* const pager = Pager::active()) {
    // Of what is spare, half is the pager's window, and a sixth each is for these two.
    const size_t sixth = (pager->spare_bytes() + (kept_.size() * whole)) / 6;
    kept_bytes = std::min(kept_bytes, sixth);
    size_t largest = 0;
    for (const Tile& tile : tiles_) largest = std::max<size_t>(largest, tile.bins);
    most_families_ = sixth / bytes_of_bins(largest);
  } else if (!cluster_.is_alone()) {
    most_families_ = most_message_bytes / whole;
  }
  most_families_ = std::max<size_t>(most_families_, 1);
  slots_ = HistogramSlots(kept_bytes / whole);
  kept_.resize(std::min(kept_.size(), kept_bytes / whole));
}

RootResult NodeSearcher::search_root(const TreePlan& plan, const Sums& sums, bool packed,
                                     const NodeSearch& search) {
  plan_ = &plan;
  layout_ = {.packed = packed, .counts_rows = plan.rules.min_rows > 0};
  size_pool(layout_.planes());
  for (size_t tile = 0; tile < tiles_.size(); ++tile) {
    std::vector<uint32_t>& columns = tree_columns_[tile];
    columns.clear();
    tree_features_[tile].clear();
    for (uint32_t place = 0; place < tiles_[tile].features.size(); ++place) {
      const TileFeature& feature = tiles_[tile].features[place];
      if (!plan.features.test(feature.feature)) continue;
      tree_features_[tile].push_back(place);
      const uint32_t words = tiles_[tile].dense.word_columns;
      if (feature.column < words || (!columns.empty() && columns.back() == feature.column - words))
        continue;
      columns.push_back(feature.column - words);
    }
  }
  root_rows_ = order_.node_rows(0);
  std::vector<Family> root{{.built = {.sums = sums, .search = &search}, .rows = root_rows_}};
  Split split = std::move(search_families(root, 1).front());
  return {root.front().built.sums, std::move(split)};
}

std::vector<Split> NodeSearcher::search_children(std::span<const Expansion> batch) {
  std::vector<Family> families;
  for (size_t index = 0; index < batch.size(); ++index) {
    const Expansion& expansion = batch[index];
    Family smaller{{expansion.left, expansion.left_sums, &expansion.left_search, 2 * index},
                   order_.node_rows(expansion.left)};
    Family larger{
        {expansion.left + 1, expansion.right_sums, &expansion.right_search, (2 * index) + 1},
        order_.node_rows(expansion.left + 1)};
    const auto weight = [&](const Family& family) {
      return building_weight(family.rows, family.built.sums, !cluster_.is_alone());
    };
    if (weight(larger) < weight(smaller)) std::swap(smaller, larger);
    // The larger child is worked out in its parent's place.
    larger.built.slot = slots_.take(expansion.parent);
    if (larger.built.slot) {
      smaller.derived = larger.built;
    } else {
      families.push_back(larger);
    }
    families.push_back(smaller);
  }
  return search_families(families, 2 * batch.size());
}

BatchSize NodeSearcher::batch_for_all_threads(size_t likely) const {
  const size_t threads = free_workers();
  if (threads == 1) return {};
  // Threads share the rows of a large node, but not the long search of the sparse tile.
  const bool has_sparse_tile = !tiles_.empty() && tiles_.front().is_sparse();
  const size_t enough_cells = threads * least_part_cost(most_cells_);
  return {.least = has_sparse_tile ? threads : 1,
          .most = std::max(likely, threads),
          .enough_share = static_cast<double>(enough_cells) /
                          static_cast<double>(1 + (root_rows_ * row_cost_))};
}

void NodeSearcher::give_slot(Family& family) {
  Child& child = family.built;
  // To build both children of a small node costs less than to keep its histogram in cold memory.
  const bool is_small = family.rows * row_cost_ < 2 * first_bins_.back() && cluster_.is_alone();
  if (!child.search->may_expand || is_small) return;
  child.slot = slots_.acquire();
  if (child.slot == kept_.size())
    kept_.emplace_back(kept_planes_ * first_bins_.back(), Paging::never);
}

std::vector<Split> NodeSearcher::search_families(std::span<Family> families, size_t node_count) {
  // The largest first, so that the batch ends on small tasks. Ranks must keep one order.
  if (cluster_.is_alone()) std::ranges::sort(families, std::greater(), &Family::rows);
  for (Family& family : families) give_slot(family);
  std::vector<Split> splits(node_count);
  for (size_t first = 0; first < families.size(); first += most_families_) {
    search_together(families.subspan(first, std::min(most_families_, families.size() - first)),
                    splits);
  }

  const auto keep_or_release = [&](const Child& child) {
    if (child.search->may_expand && splits[child.result].score != -infinity) {
      slots_.assign(child.node, child.slot);
    } else {
      slots_.release(child.slot);
    }
  };
  for (const Family& family : families) {
    keep_or_release(family.built);
    if (family.derived) keep_or_release(*family.derived);
  }
  return splits;
}

void NodeSearcher::search_together(std::span<Family> families, std::span<Split> splits) {
  size_t rows = 0;
  for (const Family& family : families) rows += family.rows;
  std::vector<Job> jobs(
      families.size() *
      std::ranges::count_if(tree_features_, std::not_fn(&std::vector<uint32_t>::empty)));
  for (size_t tile = 0, next = 0; tile < tiles_.size(); ++tile) {
    if (tree_features_[tile].empty()) continue;
    for (const Family& family : families) {
      jobs[next].family = &family;
      jobs[next++].tile = tile;
    }
  }
  if (cluster_.is_alone()) {
    run_jobs(jobs, rows);
  } else {
    run_jobs_across_ranks(jobs, rows, families.front().built);
  }

  const auto offer = [&](const Child& child, Split& split) {
    if (split.beats(splits[child.result])) splits[child.result] = std::move(split);
  };
  for (Job& job : jobs) {
    offer(job.family->built, job.built_split);
    if (job.family->derived) offer(*job.family->derived, job.derived_split);
  }
}

void NodeSearcher::run_jobs(std::span<Job> jobs, size_t rows) {
  const size_t fair_cost = rows * row_cost_ / (6 * free_workers());
  const size_t blocks = std::max<size_t>(order_.blocks.size(), 1);

  std::vector<StripedTask> tasks;
  for (size_t index = 0; index < jobs.size(); ++index) {
    Job& job = jobs[index];
    const Tile& tile = tiles_[job.tile];
    const size_t stripes = std::min(stripes_of(tile, order_.rows.size()), blocks);
    const size_t part_cost = std::max(fair_cost, least_part_cost(tile.cells));
    const size_t most_parts = free_workers() > 1 ? blocks / stripes : 1;
    const size_t each_stripe =
        std::clamp<size_t>(job.family->rows * tile.row_cost / part_cost / stripes, 1, most_parts);
    job.parts = each_stripe * stripes;
    for (size_t part = 0; part < job.parts; ++part) {
      tasks.push_back({job.tile, part / each_stripe, index, part});
    }
  }
  run_by_stripes(tasks, [&](const StripedTask& task) { run(jobs[task.job], task.part); });
}

void NodeSearcher::run_jobs_across_ranks(std::span<Job> jobs, size_t rows, Child& first) {
  // The root's sums are not known yet, and travel at the front.
  const Sums own = first.node == 0 ? first.sums : Sums();
  size_t size = 3;
  for (const Job& job : jobs) size += planes_ * tiles_[job.tile].bins;
  message_.resize(std::max(message_.size(), size));
  int64_t* next =
      std::ranges::copy(std::array{own.gradient, own.hessian, own.rows}, message_.data()).out;
  for (Job& job : jobs)
    job.for_allreduce = std::exchange(next, next + (planes_ * tiles_[job.tile].bins));

  run_jobs(jobs, rows);
  cluster_.allreduce(std::span(message_).first(size));
  if (first.node == 0) first.sums = {message_[0], message_[1], message_[2]};
  parallel_for(jobs.size(), [&](size_t index) {
    Job& job = jobs[index];
    const TileHistogram sum = view(job.for_allreduce, job.tile);
    const HistogramSlots::Slot slot = job.family->built.slot;
    if (slot) std::copy_n(sum.data, planes_ * sum.bins, kept_view(*slot, job.tile).data);
    finish(job, slot ? kept_view(*slot, job.tile) : sum);
  });
}

std::optional<TileHistogram> NodeSearcher::home_of(const Job& job) {
  if (job.for_allreduce != nullptr) return view(job.for_allreduce, job.tile);
  if (const HistogramSlots::Slot slot = job.family->built.slot) return kept_view(*slot, job.tile);
  return std::nullopt;
}

void NodeSearcher::run(Job& job, size_t part) {
  const Family& family = *job.family;
  Worker& worker = workers_[worker_index()];
  const TileHistogram scratch = view(worker.built.data(), job.tile);
  const TileHistogram built = job.parts == 1 ? home_of(job).value_or(scratch) : scratch;
  const size_t begin = part * order_.blocks.size() / job.parts;
  const size_t end = (part + 1) * order_.blocks.size() / job.parts;
  worker.filler.fill({.tile = &tiles_[job.tile],
                      .byte_columns = tree_columns_[job.tile],
                      .features = tree_features_[job.tile],
                      .order = &order_,
                      .blocks = std::span(order_.blocks).subspan(begin, end - begin),
                      .node = family.built.node,
                      .wide = plan_->quantiser.wide},
                     built);
  if (job.parts > 1) {
    merge_part(job, built);
  } else if (job.for_allreduce == nullptr) {
    finish(job, built);
  }
}

void NodeSearcher::merge_part(Job& job, const TileHistogram& own) {
  const std::optional<TileHistogram> home = home_of(job);
  const std::scoped_lock lock(job.mutex);
  if (!home) job.partial.resize(planes_ * own.bins);
  const TileHistogram whole = home.value_or(view(job.partial.data(), job.tile));
  const bool first = job.parts_done++ == 0;
  combine_histograms(tiles_[job.tile], tree_features_[job.tile], own, first ? 0 : 1,
                     first ? own : whole, whole);
  if (job.parts_done < job.parts || job.for_allreduce != nullptr) return;
  finish(job, whole);
  job.partial = std::vector<int64_t>();
}

void NodeSearcher::finish(Job& job, const TileHistogram& built) {
  const Tile& tile = tiles_[job.tile];
  const std::span<const uint32_t> features = tree_features_[job.tile];
  const auto search_child = [&](const Child& child, const TileHistogram& histogram) {
    check_totals(tile, features, child.sums, histogram);
    return find_best_split({&tile, features, histogram, child.sums, child.search, plan_});
  };
  const Family& family = *job.family;
  restore_common_bins(tile, features, family.built.sums, built);
  job.built_split = search_child(family.built, built);
  if (!family.derived) return;

  // A histogram that is not kept need not be written back to memory.
  const TileHistogram parent = kept_view(*family.derived->slot, job.tile);
  const bool overwrite_built = !family.built.slot && !family.derived->search->may_expand;
  const TileHistogram& derived = overwrite_built ? built : parent;
  combine_histograms(tile, features, parent, -1, built, derived);
  job.derived_split = search_child(*family.derived, derived);
}

TileHistogram NodeSearcher::view(int64_t* sums, size_t tile) const {
  return {sums, tiles_[tile].bins, layout_};
}

TileHistogram NodeSearcher::kept_view(uint32_t slot, size_t tile) {
  return view(&kept_[slot][planes_ * first_bins_[tile]], tile);
}

}  // namespace boostbin::cpu
