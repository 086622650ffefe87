// The hot kernels of the CPU back end, on one thread. Each reports the cells or rows in a second.

#include <benchmark/benchmark.h>

#include <numeric>
#include <vector>

#include "base/random.hpp"
#include "cpu/binner.hpp"
#include "cpu/gradients.hpp"
#include "cpu/histogram.hpp"
#include "cpu/router.hpp"
#include "cpu/split_search.hpp"
#include "objective/pointwise.hpp"
#include "support/random_data.hpp"

namespace boostbin::cpu {
namespace {

std::vector<uint32_t> all_below(size_t size) {
  std::vector<uint32_t> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

void count_items(benchmark::State& state, size_t each_time) {
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(each_time));
}

/// A tree's root over one in `thinning` of a table's rows, which is how a deep node lies in memory.
struct Root {
  static constexpr uint32_t rows = 1 << 20;

  Root(size_t features, int64_t thinning)
      : data(test::random_dataset(rows, std::vector<test::RandomFeature>(features), 1)),
        tile(std::move(make_tiles(data, router.sparse_columns()).front())),
        places(all_below(features)),
        plan{.quantiser = {.gradient_scale = 0x1p14, .hessian_scale = 0x1p14},
             .rules = {.l2 = 0x1p14},
             .features = BitField::full(features)} {
    if (thinning > 1) {
      plan.quantiser.sampler = {.kind = RowSampler::Kind::uniform,
                                .fraction = 1 / static_cast<float>(thinning)};
    }
    find_gradients();
    quantise();
  }

  void find_gradients() {
    const std::vector<PointwiseLoss> losses{{.kind = LossKind::binary}};
    compute_gradients({losses, &data.targets, scores.data(), gradients.data()},
                      {.rows = {0, rows}});
  }

  void quantise() {
    total = {};
    for (Block& block : order.blocks) {
      total = total + quantise_block(plan.quantiser, gradients.data(), block, order).sums;
    }
    total.rows = 0;
  }

  void fill() { filler.fill({&tile, places, places, &order, order.blocks}, histogram); }

  Dataset data;
  Router router{data.bins, lone_process()};
  Tile tile;
  std::vector<uint32_t> places;
  TreePlan plan;
  std::vector<double> scores = std::vector<double>(rows);
  std::vector<Gradient> gradients = std::vector<Gradient>(rows);
  RowOrder order{make_blocks(rows), Buffer<BlockRow>(rows), Buffer<uint32_t>(rows)};
  Sums total;
  HistogramFiller filler{tile.cells};
  Buffer<int64_t> sums{2 * size_t{tile.bins}};
  TileHistogram histogram{sums.data(), tile.bins};
};

void gradients(benchmark::State& state) {
  Root root(1, 1);
  while (state.KeepRunning()) root.find_gradients();
  count_items(state, Root::rows);
}
BENCHMARK(gradients);

void quantise(benchmark::State& state) {
  Root root(1, state.range(0));
  while (state.KeepRunning()) root.quantise();
  count_items(state, Root::rows);
}
BENCHMARK(quantise)->ArgName("thinning")->Arg(1)->Arg(10);

void histogram(benchmark::State& state) {
  Root root(state.range(0), state.range(1));
  while (state.KeepRunning()) root.fill();
  count_items(state, root.order.node_rows(0) * root.places.size());
}
BENCHMARK(histogram)->ArgNames({"features", "thinning"})->ArgsProduct({{12, 28}, {1, 16}});

void split_search(benchmark::State& state) {
  Root root(28, 16);
  root.fill();
  const NodeSearch search;
  const SearchJob job{&root.tile, root.places, root.histogram, root.total, &search, &root.plan};
  while (state.KeepRunning()) benchmark::DoNotOptimize(find_best_split(job));
  count_items(state, root.tile.bins);
}
BENCHMARK(split_search);

void partition(benchmark::State& state) {
  Root root(1, state.range(0));
  const Route route = root.router.prepare({{.position = 127}, {}});
  std::vector<BlockRow> rows;
  while (state.KeepRunning()) {
    for (const Block& block : root.order.blocks) {
      rows.assign(&root.order.rows[block.nodes[0].begin], &root.order.rows[block.nodes[0].end]);
      benchmark::DoNotOptimize(partition_rows(root.router.test(route, block.rows), rows));
    }
  }
  count_items(state, root.order.node_rows(0));
}
BENCHMARK(partition)->ArgName("thinning")->Arg(1)->Arg(16);

void binning(benchmark::State& state) {
  std::vector<float> edges(254);
  std::iota(edges.begin(), edges.end(), 1.0F);
  CutMatrix cuts;
  cuts.add_numeric(edges);
  RowBlock block{.rows = 4096};
  for (uint32_t row = 0; row < block.rows; ++row) {
    block.values.push_back(255 * RandomKey(1).unit(row));
  }
  CpuBinner binner;
  binner.use_cuts(cuts);
  std::vector<Bin> bins(block.rows);
  while (state.KeepRunning()) binner.assign_bins(block, bins);
  count_items(state, block.rows);
}
BENCHMARK(binning);

}  // namespace
}  // namespace boostbin::cpu
