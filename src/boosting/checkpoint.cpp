#include "boosting/checkpoint.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <numeric>
#include <span>
#include <sstream>
#include <utility>

#include "boostbin/error.hpp"
#include "model/model_file.hpp"
#include "runtime/pager.hpp"
#include "runtime/parallel.hpp"
#include "storage/container.hpp"
#include "storage/output_file.hpp"

namespace boostbin {
namespace {

constexpr FileKind checkpoint_kind{.magic = "BBINCKPT", .noun = "checkpoint", .version = 1};

/// A sum of the cells' hashes, each keyed by its place in the whole table. So it is the same
/// however the rows are shared out.
class Fingerprint {
 public:
  void add_examples(const Examples& examples) {
    const auto& [bins, targets] = examples.data;
    first_row_ = targets.shard.rows_before;
    for (size_t feature = 0; feature < bins.columns.size(); ++feature) {
      const std::span cuts = bins.cuts.cuts(feature);
      key_ = XXH3_64bits_withSeed(cuts.data(), cuts.size_bytes(), key_);
      if (bins.features()[feature].sparse) continue;
      add_column(bins.rows, [&](size_t row) { return bins.columns[feature].at(row); });
    }
    add_column(bins.sparse.row_starts.empty() ? 0 : bins.rows, [&](size_t row) {
      uint64_t entries = 0;
      for (const uint32_t entry : bins.sparse.row(row)) entries += hash(entry, 0);
      return entries;
    });
    const auto add_values = [&](const auto& values) {
      add_column(values.size(), [&](size_t row) { return values[row]; });
    };
    add_values(targets.labels);
    add_values(targets.weights);
    add_values(targets.offsets);
    add_values(targets.groups);
    add_values(targets.events);
    expect_arrays(worker_count() * examples.margins.size() / std::max(bins.rows, 1U));
    add_column(examples.margins.empty() ? 0 : bins.rows, [&](size_t row) {
      uint64_t chain = 0;
      for (size_t at = row; at < examples.margins.size(); at += bins.rows) {
        chain = hash(examples.margins[at], chain);
      }
      return chain;
    });
  }

  [[nodiscard]] uint64_t value(Cluster& cluster) const {
    const std::vector<uint64_t> sums = cluster.allgather_one(sum_.load());
    return std::accumulate(sums.begin(), sums.end(), key_);
  }

 private:
  static uint64_t hash(auto value, uint64_t seed) {
    return XXH3_64bits_withSeed(&value, sizeof value, seed);
  }

  void add_column(size_t rows, const auto& cell) {
    key_ = hash(key_, 0);
    parallel_ranges(rows, 1 << 14, [&](size_t begin, size_t end) {
      uint64_t sum = 0;
      for (size_t row = begin; row < end; ++row) sum += hash(cell(row), key_ + first_row_ + row);
      sum_ += sum;
    });
  }

  uint64_t key_ = 0;
  uint32_t first_row_ = 0;
  std::atomic<uint64_t> sum_ = 0;
};

uint64_t fingerprint_of(const Problem& problem) {
  Fingerprint fingerprint;
  fingerprint.add_examples(problem.training);
  if (problem.validation) fingerprint.add_examples(problem.validation.value());
  return fingerprint.value(problem.training.data.targets.cluster());
}

/// The first line of `text` that `other` lacks, or nothing.
std::string first_line_not_in(const std::string& text, const std::string& other) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (('\n' + other).find('\n' + line + '\n') == std::string::npos) return line;
  }
  return {};
}

}  // namespace

Checkpoint::Checkpoint(std::string path, const Problem& problem, std::string settings)
    : path_(std::move(path)),
      problem_(problem),
      settings_(std::move(settings)),
      fingerprint_(fingerprint_of(problem)) {}

void Checkpoint::save(const Model& model) const {
  if (!problem_.training.data.targets.cluster().is_root()) return;
  close_pages();
  ByteWriter data;
  data.put(fingerprint_);
  ByteWriter so_far;
  so_far.put_text(encode_model(model, settings_));
  ContainerWriter file(checkpoint_kind);
  file.add("DATA", data);
  file.add("MODL", so_far);
  write_file(path_, std::move(file).finish());
}

std::vector<Tree> Checkpoint::saved_trees() const {
  // Only the leader's machine need have the file.
  Cluster& cluster = problem_.training.data.targets.cluster();
  close_pages();
  std::string bytes;
  if (std::error_code ignored; cluster.is_root() && std::filesystem::exists(path_, ignored)) {
    bytes = read_container(path_, checkpoint_kind);
  }
  cluster.broadcast(0, bytes);
  if (bytes.empty()) return {};
  ContainerReader file(bytes, checkpoint_kind, path_);
  const auto fingerprint = file.section("DATA").get<uint64_t>();
  Model saved = decode_model(file.section("MODL").get_text(), path_);
  file.finish();

  const std::string remedy = "resume with what the run began with, or drop --resume to start again";
  const Model& start = problem_.start;
  const bool other_data = fingerprint != fingerprint_ || saved.schema != start.schema ||
                          saved.lookups != start.lookups || saved.objective != start.objective ||
                          saved.trees.size() < start.trees.size();
  if (saved.settings != settings_) {
    const std::string had = first_line_not_in(saved.settings, settings_);
    const std::string cause =
        had.empty() ? "without the setting " + first_line_not_in(settings_, saved.settings)
                    : "with other settings: " + had;
    // Either can be behind the other: settings change the bins, and data the automatic settings.
    throw UsageError(fmt::format("{}: the checkpoint was made {}{}", path_,
                                 other_data ? "from other data, or " : "", cause),
                     remedy);
  }
  if (other_data) {
    throw DataError(fmt::format("{}: the checkpoint was made from other data", path_), remedy);
  }
  saved.trees.erase(saved.trees.begin(), saved.trees.begin() + std::ssize(start.trees));
  return std::move(saved.trees);
}

}  // namespace boostbin
