#include "read/shards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "boostbin/error.hpp"
#include "read/cells/conversion.hpp"
#include "read/parquet/parquet_file.hpp"
#include "runtime/parallel.hpp"
#include "text/limits.hpp"

namespace boostbin {
namespace {

uint64_t size_of(const Source& source) { return source.file.end() - source.file.begin(); }

void append_stretch(const Source& source, uint64_t begin, uint64_t end, std::string& text) {
  const size_t before = text.size();
  text.resize(before + (end - begin));
  source.file.open()->read_at(source.file.begin() + begin, std::span(text).subspan(before));
}

/// The first place from `place` on that follows a line end. It starts a record, unless it lies
/// within quotes.
uint64_t next_line_start(const Source& source, uint64_t place) {
  const uint64_t first = std::min(source.layout.rows_offset, size_of(source));
  if (place <= first) return first;
  for (uint64_t reach = 4096;; reach *= 2) {
    const uint64_t end = std::min(place + reach, size_of(source));
    std::string text;
    append_stretch(source, place - 1, end, text);
    if (const size_t length = first_line(without_last_return(text))) return place - 1 + length;
    // The rank that has the start of so long a line will refuse it.
    if (end == size_of(source) || reach > max_line_bytes) return size_of(source);
  }
}

/// How far a rank's records run in the file that it shares with the next rank.
struct Reach {
  uint64_t end = 0;
  uint64_t lines = 0;
};

/// The whole records from `begin` that take in all before `goal`.
Reach reach_records(const Source& source, uint64_t begin, uint64_t goal) {
  constexpr uint64_t step = uint64_t{1} << 20;
  if (goal == size_of(source)) return {goal};
  Reach reach{.end = begin};
  std::string text;
  while (reach.end < goal) {
    const uint64_t next = reach.end + text.size();
    if (next == size_of(source) || text.size() > max_line_bytes) return {size_of(source)};
    const uint64_t stop = std::min(next + step, next < goal ? goal : size_of(source));
    append_stretch(source, next, stop, text);
    const size_t length = whole_records(stop == goal ? text : without_last_return(text),
                                        source.layout.chunking.syntax);
    reach.lines += count_lines(std::string_view(text).substr(0, length));
    reach.end += length;
    text.erase(0, length);
  }
  return reach;
}

/// Collective. `begin` and `end` are the rank's cuts in this file, and equal if it has no part.
/// Each rank takes its first line for a record, and thinks again if the rank before runs past that.
Extent cut_at_records(const Source& source, uint64_t begin, uint64_t end, Cluster& cluster) {
  const uint64_t goal = next_line_start(source, end);
  Extent extent{.begin = next_line_start(source, begin)};
  for (Reach own = reach_records(source, extent.begin, goal);;) {
    const std::vector<Reach> all = cluster.allgather_one(own);
    const uint64_t true_begin = cluster.is_root() ? extent.begin : all[cluster.rank() - 1].end;
    if (!cluster.any(true_begin != extent.begin)) {
      extent.end = own.end;
      extent.first_line = source.layout.chunking.first_line;
      for (const Reach& before : std::span(all).first(cluster.rank()))
        extent.first_line += before.lines;
      return extent;
    }
    if (true_begin != extent.begin) own = reach_records(source, true_begin, goal);
    extent.begin = true_begin;
  }
}

/// No rank reads all of a table, so copies are told apart by their size and head.
std::string size_and_head(const Source& source) {
  constexpr uint64_t compared_bytes = uint64_t{64} << 10;
  std::string text = fmt::format("{} ", size_of(source));
  append_stretch(source, 0, std::min(size_of(source), compared_bytes), text);
  return text;
}

}  // namespace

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
  for (const Source& source : sources) {
    require_same_file(cluster, source.file.name(), [&] { return size_and_head(source); });
  }
  uint64_t total = 0;
  for (const Source& source : sources) total += size_of(source);
  const auto cut = [&](size_t rank) { return total * rank / cluster.size(); };
  const uint64_t own_begin = cut(cluster.rank());
  const uint64_t own_end = cut(cluster.rank() + 1);

  uint64_t start = 0;
  for (Source& source : sources) {
    const uint64_t size = size_of(source);
    const auto within = [&](uint64_t place) {
      return std::clamp(place, start, start + size) - start;
    };
    if (const auto& parquet = source.layout.parquet) {
      const auto row_at = [&](uint64_t place) {
        const double part = static_cast<double>(within(place)) / static_cast<double>(size);
        return static_cast<uint64_t>(part * static_cast<double>(parquet->rows()));
      };
      source.extent = {row_at(own_begin), row_at(own_end)};
    } else if (Input(source.file).is_plain()) {
      source.extent = cut_at_records(source, within(own_begin), within(own_end), cluster);
    } else if (const uint64_t middle = start + (size / 2);
               middle < own_begin || middle >= own_end) {
      source.extent.emplace();
    }
    start += size;
  }
}

uint32_t count_rows_before(std::span<const Source> sources, const TargetRules& rules,
                           Cluster& cluster) {
  if (cluster.is_alone()) return 0;
  std::vector<Conversion::Worker> workers(worker_count());
  RowCounter counter;
  for (const Source& source : sources) {
    source.read_again({.parse =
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
