#include "training/load_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "boostbin/error.hpp"
#include "boosting/memory_budget.hpp"
#include "runtime/log.hpp"
#include "runtime/parallel.hpp"
#include "text/counted.hpp"
#include "training/scale_limits.hpp"

namespace boostbin {

bool trains_on_cache(const Parameters& parameters, std::span<const SideColumn> side) {
  for (const std::string& path : *parameters.valid) {
    if (!is_cache(path)) continue;
    throw UsageError(
        fmt::format("{}: --valid cannot be a bin cache, as it needs the cuts of --data", path),
        "give --valid the validation rows as a table");
  }
  const auto cache = std::ranges::find_if(*parameters.data, is_cache);
  if (cache == parameters.data->end()) return false;
  if (parameters.data->size() > 1) {
    throw UsageError(fmt::format("{}: a bin cache cannot be stacked with other files", *cache),
                     "make one cache of all the tables, with 'boostbin bin'");
  }
  const std::string remedy = "give data the table that the cache was made from";
  if (!parameters.boosting.init_model->empty()) {
    throw UsageError(
        fmt::format("{}: init_model needs the cells, and a bin cache has only their bins", *cache),
        remedy);
  }
  if (!side.empty()) {
    throw UsageError(fmt::format("{}: {} needs the cells, and a bin cache has only their bins",
                                 *cache, side.front().flag),
                     remedy);
  }
  return true;
}

Problem load_cache(const Parameters& parameters, const CacheFile& cache, Device& device,
                   Cluster& cluster) {
  const CacheHeader& header = cache.header();
  // It holds the checksum of every page.
  require_same_file(cluster, cache.path(), [&] { return encode_cache_header(header); });
  Problem problem{.start = {.schema = header.schema, .objective = *parameters.task.objective}};
  problem.start.schema.missing = *parameters.cells.missing;
  const Model& start = problem.start;
  log::info("data: {} from a bin cache; columns: {}; objective: {}", counted(header.rows, "row"),
            start.schema.columns.size(), name_of(start.objective));
  check_scale(parameters, start.objective, cluster);
  if (!parameters.valid->empty()) {
    problem.validation = load_validation(parameters, start.schema, start.objective, header.cuts,
                                         *device.make_binner(), cluster);
  }
  require_memory(parameters, start, header.cuts, header.rows, device);
  expect_arrays(start.schema.columns.size() + (2 * worker_count()));
  const auto cut = [&](size_t rank) { return header.rows * rank / cluster.size(); };
  Dataset& data = problem.training.data;
  data = cache.read(cut(cluster.rank()), cut(cluster.rank() + 1));
  data.targets.shard = shard_of(cluster, data.bins.rows);
  return problem;
}

}  // namespace boostbin
