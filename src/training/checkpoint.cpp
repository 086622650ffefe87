#include "training/checkpoint.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <filesystem>
#include <span>
#include <sstream>
#include <utility>

#include "base/output_file.hpp"
#include "boostbin/error.hpp"
#include "model/container.hpp"
#include "model/model_file.hpp"

namespace boostbin {
namespace {

constexpr FileKind checkpoint_kind{.magic = "BBINCKPT", .noun = "checkpoint", .version = 1};

class Fingerprint {
 public:
  void add(const auto& values) {
    const std::span bytes = std::as_bytes(std::span(values));
    hash_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash_);
  }

  void add_examples(const Examples& examples) {
    const auto& [bins, targets] = examples.data;
    for (size_t feature = 0; feature < bins.columns.size(); ++feature) {
      add(bins.cuts.cuts(feature));
      add(bins.columns[feature].bytes());
    }
    add(bins.sparse.row_starts);
    add(bins.sparse.entries);
    add(targets.labels);
    add(targets.weights);
    add(targets.offsets);
    add(targets.groups);
    add(targets.events);
    add(examples.margins);
  }

  [[nodiscard]] uint64_t value() const { return hash_; }

 private:
  uint64_t hash_ = 0;
};

uint64_t fingerprint_of(const Problem& problem) {
  Fingerprint fingerprint;
  fingerprint.add_examples(problem.training);
  if (problem.validation) fingerprint.add_examples(problem.validation.value());
  return fingerprint.value();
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

void Checkpoint::save(Model model) const {
  model.settings = settings_;
  ByteWriter data;
  data.put(fingerprint_);
  ByteWriter so_far;
  so_far.put_text(encode_model(model));
  ContainerWriter file(checkpoint_kind);
  file.add("DATA", data);
  file.add("MODL", so_far);
  write_file(path_, std::move(file).finish());
}

std::vector<Tree> Checkpoint::saved_trees() const {
  if (std::error_code ignored; !std::filesystem::exists(path_, ignored)) return {};
  const std::string bytes = read_container(path_, checkpoint_kind);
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
