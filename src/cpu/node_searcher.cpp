#include "cpu/node_searcher.hpp"

#include <algorithm>
#include <utility>

#include "base/parallel.hpp"
#include "cpu/histogram_sums.hpp"
#include "cpu/split_search.hpp"

namespace boostbin::cpu {

NodeSearcher::NodeSearcher(std::vector<Tile> tiles, const RowOrder& order, size_t histogram_bytes)
    : tiles_(std::move(tiles)),
      order_(order),
      histogram_bytes_(histogram_bytes),
      tree_features_(tiles_.size()),
      tree_columns_(tiles_.size()) {
  size_t most_cells = 0;
  size_t most_bins = 0;
  for (const Tile& tile : tiles_) {
    first_bins_.push_back(first_bins_.back() + tile.bins);
    most_cells = std::max<size_t>(most_cells, tile.cells);
    most_bins = std::max<size_t>(most_bins, tile.bins);
  }
  for (size_t worker = 0; worker < worker_count(); ++worker) {
    workers_.push_back({HistogramFiller(most_cells), Buffer<double>(3 * most_bins)});
  }
}

Split NodeSearcher::search_root(const TreePlan& plan, const Sums& sums, const NodeSearch& search) {
  plan_ = &plan;
  if (const size_t planes = plan.rules.min_rows > 0 ? 3 : 2; planes != planes_) {
    planes_ = planes;
    slots_ =
        HistogramSlots(histogram_bytes_ / ((planes * first_bins_.back() + 1) * sizeof(double)));
    kept_.clear();
  }
  slots_.clear();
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
  std::vector<Family> root{
      {.built = {.sums = sums, .search = &search}, .rows = order_.node_rows(0)}};
  return std::move(search_families(root, 1).front());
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
    if (larger.rows < smaller.rows) std::swap(smaller, larger);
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

void NodeSearcher::give_slot(Child& child) {
  if (!child.search->may_expand) return;
  child.slot = slots_.acquire();
  if (child.slot == kept_.size()) kept_.emplace_back(planes_ * first_bins_.back());
}

std::vector<Split> NodeSearcher::search_families(std::vector<Family>& families, size_t node_count) {
  // The largest first, so that the batch ends on small tasks.
  std::ranges::sort(families, std::greater(), &Family::rows);
  size_t rows = 0;
  for (Family& family : families) {
    give_slot(family.built);
    rows += family.rows;
  }
  size_t row_cost = 0;
  for (const Tile& tile : tiles_) row_cost += tile.row_cost;

  std::vector<Job> jobs(tiles_.size() * families.size());
  std::vector<std::pair<Job*, size_t>> tasks;
  for (size_t index = 0; index < jobs.size(); ++index) {
    Job& job = jobs[index];
    job.family = &families[index % families.size()];
    job.tile = index / families.size();
    if (tree_features_[job.tile].empty()) continue;
    // Enough parts to keep every thread busy, but each well worth the histogram that it merges.
    const Tile& tile = tiles_[job.tile];
    const size_t fair_share = rows * row_cost / (6 * worker_count());
    const size_t part_cost = std::max(fair_share, 20000 + (8 * size_t{tile.cells}));
    const size_t most_parts = worker_count() > 1 ? order_.blocks.size() : 1;
    job.parts = std::clamp<size_t>(job.family->rows * tile.row_cost / part_cost, 1, most_parts);
    for (size_t part = 0; part < job.parts; ++part) tasks.emplace_back(&job, part);
  }
  parallel_for(tasks.size(), [&](size_t task) { run(*tasks[task].first, tasks[task].second); });

  std::vector<Split> splits(node_count);
  const auto offer = [&](const Child& child, Split& split) {
    if (split.beats(splits[child.result])) splits[child.result] = std::move(split);
  };
  for (Job& job : jobs) {
    offer(job.family->built, job.built_split);
    if (job.family->derived) offer(*job.family->derived, job.derived_split);
  }
  const auto settle = [&](const Child& child) {
    if (child.search->may_expand && splits[child.result].score != -infinity) {
      slots_.assign(child.node, child.slot);
    } else {
      slots_.release(child.slot);
    }
  };
  for (const Family& family : families) {
    settle(family.built);
    if (family.derived) settle(*family.derived);
  }
  return splits;
}

void NodeSearcher::run(Job& job, size_t part) {
  const Family& family = *job.family;
  Worker& worker = workers_[worker_index()];
  const bool in_place = job.parts == 1 && family.built.slot;
  const TileHistogram built =
      in_place ? kept_view(*family.built.slot, job.tile) : view(worker.built.data(), job.tile);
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
  if (job.parts == 1) {
    finish(job, built);
  } else {
    merge_part(job, built);
  }
}

void NodeSearcher::merge_part(Job& job, const TileHistogram& own) {
  const HistogramSlots::Slot slot = job.family->built.slot;
  const std::scoped_lock lock(job.mutex);
  if (!slot) job.partial.resize(planes_ * own.bins);
  const TileHistogram whole =
      slot ? kept_view(*slot, job.tile) : view(job.partial.data(), job.tile);
  const bool first = job.parts_done++ == 0;
  combine_histograms(tiles_[job.tile], tree_features_[job.tile], own, first ? 0 : 1,
                     first ? own : whole, whole);
  if (job.parts_done == job.parts) finish(job, whole);
}

void NodeSearcher::finish(Job& job, const TileHistogram& built) {
  const Tile& tile = tiles_[job.tile];
  const std::span<const uint32_t> features = tree_features_[job.tile];
  const auto search_child = [&](const Child& child, const TileHistogram& histogram) {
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

TileHistogram NodeSearcher::view(double* sums, size_t tile) const {
  return {sums, tiles_[tile].bins, planes_};
}

TileHistogram NodeSearcher::kept_view(uint32_t slot, size_t tile) {
  return view(&kept_[slot][planes_ * first_bins_[tile]], tile);
}

}  // namespace boostbin::cpu
