#include "read/shards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "boostbin/error.hpp"
#include "read/cells/conversion.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {

void refuse_pipes(const Names& paths) {
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (path != "-" && !std::filesystem::is_other(path, ignored)) continue;
    throw UsageError(fmt::format("{}: ranks cannot share a pipe", path == "-" ? "<stdin>" : path),
                     "save it to a file that every rank can read");
  }
}

void assign_shards(std::span<Source> sources, Cluster& cluster) {
  if (cluster.is_alone()) return;
  uint64_t total = 0;
  for (const Source& source : sources) {
    const InputFile& file = *source.batches->file();
    // No rank reads all of a table, so copies are told apart by their size and head.
    constexpr uint64_t head = uint64_t{64} << 10;
    require_same_file(cluster, file.name(), [&] {
      const uint64_t sidecars = source.layout.sidecars ? source.layout.sidecars->hash() : 0;
      return fmt::format("{} {} {}", file.size(), sidecars,
                         file.stretch(0, std::min(file.size(), head)));
    });
    total += file.size();
  }
  uint64_t start = 0;
  for (Source& source : sources) {
    const uint64_t end = start + source.batches->file()->size();
    const auto cut = [&](size_t rank) {
      return std::clamp(total * rank / cluster.size(), start, end) - start;
    };
    source.extent = source.batches->shard(source.layout,
                                          {cut(cluster.rank()), cut(cluster.rank() + 1)}, cluster);
    start = end;
  }
}

uint32_t count_rows_before(std::span<const Source> sources, const TargetRules& rules,
                           Cluster& cluster) {
  if (cluster.is_alone()) return 0;
  std::vector<Conversion::Worker> workers(worker_count());
  RowCounter counter;
  for (const Source& source : sources) {
    source.scan({.parse =
                     [&](size_t index, Chunk chunk) {
                       return workers[index].rows.parse(chunk, source, rules,
                                                        workers[index].block.targets);
                     },
                 .number =
                     [&](size_t index) {
                       counter.number(workers[index].block, workers[index].rows, source);
                     },
                 .consume = [](size_t /*index*/) {}});
  }
  return shard_of(cluster, counter.rows()).rows_before;
}

}  // namespace boostbin
