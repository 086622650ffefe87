// LibSVM's features are whichever indices occur. Their provisional numbers follow the order in
// which they first do.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "boostbin/error.hpp"
#include "read/cells/index_map.hpp"
#include "read/cells/plain_decimals.hpp"
#include "read/infer/inference.hpp"
#include "read/infer/value_sample.hpp"
#include "runtime/parallel.hpp"
#include "text/limits.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

class LibsvmSurvey final : public FeatureSurvey {
 public:
  LibsvmSurvey(const Source& first, const Parameters& parameters, Absent absent)
      : first_(first), absent_(absent), max_bins_(*parameters.tree.max_bins) {
    for (const std::string& name : *parameters.columns.ignore) {
      const auto index = numbered_name(name, 'f');
      if (!index) {
        throw UsageError(fmt::format("ignore: LibSVM has no column {}", shown(name)),
                         "its columns are named by index, such as 'f3'");
      }
      ignored_.set(*index, 0);
      ignores_any_ = true;
    }
  }

  void begin_pass(uint32_t rows_before) override {
    constexpr size_t usual_entries = 64;
    sample_.emplace(usual_entries, rows_before);
    workers_.assign(worker_count(), {});
    columns_ = {};
    indices_.clear();
  }

  void parse(size_t index, Rows& rows, const Source& source, RowBlock& block) override {
    Worker& worker = workers_[index];
    SparseEntries& entries = worker.entries;
    rows.read_entries(source.cells, absent_, entries);
    if (ignores_any_) {
      entries.remove_if([&](size_t entry) { return ignored_.find(entries.indices[entry]) == 0; });
    }
    const size_t count = entries.values.size();
    block.row_starts = entries.row_starts;
    block.values.resize(count);
    block.columns.resize(count);
    round_to_floats(entries.values, block.values.data());
    worker.unknown.clear();
    for (uint32_t entry = 0; entry < count; ++entry) {
      block.columns[entry] = worker.columns.find(entries.indices[entry]);
      if (block.columns[entry] == IndexMap::absent) {
        worker.unknown.push_back(entry);
      } else {
        tally(worker, block, entry);
      }
    }
  }

  /// Each thread remembers the numbers it has met, so only new ones are looked up in turn.
  void number(size_t index, const Source& source, RowBlock& block) override {
    Worker& worker = workers_[index];
    const SparseEntries& entries = worker.entries;
    for (const uint32_t row : sample_->chosen_rows(block.first_row, block.rows)) {
      for (uint32_t entry = entries.row_starts[row]; entry < entries.row_starts[row + 1]; ++entry) {
        (*sample_)[entries.indices[entry]].push_back(entries.values[entry]);
      }
    }
    for (const uint32_t entry : worker.unknown) {
      const uint32_t written = worker.entries.indices[entry];
      block.columns[entry] = column_of(written, source);
      worker.columns.set(written, block.columns[entry]);
      worker.tallies.resize(indices_.size());
      tally(worker, block, entry);
    }
  }

  /// A rank keeps its own numbers, and gives the next ones to the indices that only others met.
  void end_pass(Cluster& cluster) override {
    tallies_.assign(indices_.size(), 0);
    for (const Worker& worker : workers_) {
      std::ranges::transform(worker.tallies, tallies_, tallies_.begin(), std::plus());
    }
    const auto save = [&](ByteWriter& out) {
      out.put_array(indices_);
      out.put_array(tallies_);
    };
    const auto merge = [&](ByteReader& saved) {
      const std::vector<uint32_t> indices = saved.get_array<uint32_t>();
      const std::vector<uint32_t> tallies = saved.get_array<uint32_t>();
      for (size_t place = 0; place < indices.size(); ++place) {
        const uint32_t column = column_of(indices[place], first_);
        tallies_.resize(indices_.size());
        tallies_[column] += tallies[place];
      }
    };
    cluster.merge({save, merge, [&] { std::ranges::fill(tallies_, 0); }});
    sample_->merge(cluster);
  }

  bool revise() override { return false; }

  uint64_t finish(Survey& survey) override {
    std::vector<uint32_t> order(indices_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](uint32_t column) { return indices_[column]; });
    uint64_t all_missing = 0;
    for (const uint32_t column : order) {
      const uint32_t tallied = tallies_[column];
      const uint32_t missing_count = absent_ == Absent::missing ? survey.rows - tallied : tallied;
      all_missing += missing_count;
      survey.schema.columns.push_back(
          {.name = fmt::format("f{}", indices_[column]),
           .has_missing = missing_count != 0,
           .edges = edges_beyond_float32(sample_->take_sorted(indices_[column]), max_bins_)});
      survey.is_observed &= survey.schema.columns.back().edges.empty();
      survey.columns.push_back({.observed_as = column});
    }
    return all_missing;
  }

 private:
  struct Worker {
    SparseEntries entries;
    IndexMap columns;
    std::vector<uint32_t> unknown;
    /// For each column: its entries if an absent one is missing, and otherwise its missing values.
    std::vector<uint32_t> tallies;
  };

  void tally(Worker& worker, const RowBlock& block, uint32_t entry) const {
    if (absent_ == Absent::missing || std::isnan(block.values[entry])) {
      ++worker.tallies[block.columns[entry]];
    }
  }

  uint32_t column_of(uint32_t written, const Source& source) {
    if (const uint32_t known = columns_.find(written); known != IndexMap::absent) return known;
    if (indices_.size() == max_libsvm_columns) {
      throw DataError(fmt::format("{}: there are more distinct indices than the limit of {}",
                                  source.name(), max_libsvm_columns),
                      "leave out the rarest features, or hash them into fewer");
    }
    columns_.set(written, indices_.size());
    indices_.push_back(written);
    return indices_.size() - 1;
  }

  const Source& first_;
  Absent absent_;
  size_t max_bins_;
  IndexMap ignored_;
  bool ignores_any_ = false;
  std::vector<Worker> workers_;
  IndexMap columns_;
  std::vector<uint32_t> indices_;
  /// After a pass, those of every thread and rank.
  std::vector<uint32_t> tallies_;
  /// By the indices as written.
  std::optional<ValueSample> sample_;
};

}  // namespace

std::unique_ptr<FeatureSurvey> libsvm_survey(std::span<Source> sources,
                                             const Parameters& parameters, Schema& schema) {
  const Source& first = sources.front();
  Roles& roles = schema.roles;
  const bool has_other_role =
      !(roles.weight + roles.offset + roles.exposure + roles.event).empty() ||
      (!roles.group.empty() && roles.group != query_role);
  if ((has_other_role && first.layout.is_text) || !parameters.columns.categorical->empty() ||
      !parameters.columns.text->empty()) {
    throw UsageError(fmt::format("{}: LibSVM holds only a label, a qid and numbers", first.name()),
                     "use CSV for weight, group, offset, exposure, event, categorical or text");
  }
  if (numbered_name(roles.label, 'c').value_or(1) != 1) {
    throw UsageError(fmt::format("{}: this is LibSVM, whose label comes first, not in column {}",
                                 first.name(), shown(roles.label)),
                     "leave out --label, or set --format csv");
  }
  add_sidecar_roles(sources, roles);
  for (Source& source : sources) {
    if (&source != &first) resolve_stacked_layout(source, first, parameters.dialect, {});
    if (source.layout.has_queries) roles.group = query_role;
    bind_columns(source, schema, roles);
    bind_label(source, roles);
    resolve_cells(source, schema, parameters.dialect);
  }
  return std::make_unique<LibsvmSurvey>(first, parameters, schema.absent);
}

}  // namespace boostbin
