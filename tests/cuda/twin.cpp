#include "cuda/twin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <string>

#include "boostbin/error.hpp"
#include "cpu/device.hpp"
#include "cuda/device.hpp"

namespace boostbin::test {
namespace {

/// Throws, since whatever follows a first difference is only noise.
void require_equal(const std::string& cpu, const std::string& gpu) {
  if (cpu != gpu) throw std::logic_error(fmt::format("the CPU has {}\nthe GPU has {}", cpu, gpu));
}

template <typename Items>
void require_same_bits(const Items& cpu, const Items& gpu, const char* what) {
  require_equal(fmt::format("{} {}", cpu.size(), what), fmt::format("{} {}", gpu.size(), what));
  for (size_t index = 0; index < cpu.size(); ++index) {
    if (std::memcmp(&cpu[index], &gpu[index], sizeof cpu[index]) != 0) {  // NOLINT(bugprone-*)
      throw std::logic_error(fmt::format("the {} differ at {}", what, index));
    }
  }
}

std::string spelt(const Sums& sums) {
  return fmt::format("sums ({}, {}, {})", sums.gradient, sums.hessian, sums.rows);
}

std::string spelt(const Split& split) {
  if (split.score == -infinity) return "no split";
  std::string text = fmt::format(
      "score {:a} at feature {} position {} missing left {}, left {}, bins", split.score,
      split.feature, split.position, split.missing_goes_left, spelt(split.left));
  for (const uint32_t word : split.left_bins.words()) text += fmt::format(" {:x}", word);
  return text;
}

class TwinBackend final : public Backend {
 public:
  TwinBackend(Device& cpu, Device& gpu, const BackendInput& input)
      : cpu_(cpu.make_backend(input)),
        gpu_(gpu.make_backend(input)),
        outputs_(input.outputs),
        has_validation_(input.validation != nullptr),
        all_rows_(input.training->bins.rows) {
    std::iota(all_rows_.begin(), all_rows_.end(), 0);
  }

  void set_scores(RowSet rows, RowVector<double> scores) override {
    cpu_->set_scores(rows, scores);
    gpu_->set_scores(rows, std::move(scores));
  }

  std::span<const double> scores(RowSet rows) override {
    const std::span<const double> scores = gpu_->scores(rows);
    require_same_bits(cpu_->scores(rows), scores, "scores");
    return scores;
  }

  void start_turn(const Turn& turn) override {
    cpu_->start_turn(turn);
    gpu_->start_turn(turn);
    turn_ = turn;
  }

  void compute_gradients(std::span<const PointwiseLoss> losses) override {
    cpu_->compute_gradients(losses);
    gpu_->compute_gradients(losses);
    compare_gradients();
  }

  void compute_other_gradients(const Objective& objective) override {
    cpu_->compute_other_gradients(objective);
    gpu_->compute_other_gradients(objective);
    compare_gradients();
  }

  void refit_leaves(const Objective& objective, size_t output, const GrownTree& tree,
                    std::span<double> steps) override {
    std::vector<double> expected(steps.begin(), steps.end());
    cpu_->refit_leaves(objective, output, tree, expected);
    gpu_->refit_leaves(objective, output, tree, steps);
    require_same_bits(std::span(expected), steps, "refitted leaves");
  }

  double sum_loss(RowSet rows, const RowLoss& loss, const Targets& targets) override {
    const double sum = gpu_->sum_loss(rows, loss, targets);
    require_equal(fmt::format("a loss of {:a}", cpu_->sum_loss(rows, loss, targets)),
                  fmt::format("a loss of {:a}", sum));
    return sum;
  }

  void keep_scores() override {
    cpu_->keep_scores();
    gpu_->keep_scores();
  }

  RowVector<double> take_kept_scores() override {
    RowVector<double> kept = gpu_->take_kept_scores();
    require_same_bits(cpu_->take_kept_scores(), kept, "kept scores");
    return kept;
  }

  void set_gradients(std::span<const Gradient> gradients) override {
    cpu_->set_gradients(gradients);
    gpu_->set_gradients(gradients);
  }

  GradientSummary summarise(size_t output, std::span<const uint32_t> probe_rows) override {
    const GradientSummary expected = cpu_->summarise(output, probe_rows);
    GradientSummary summary = gpu_->summarise(output, probe_rows);
    require_same_bits(expected.probe, summary.probe, "gradients");
    require_same_bits(std::vector{expected.largest}, {summary.largest}, "largest gradients");
    return summary;
  }

  RootResult start_tree(const TreePlan& plan, const NodeSearch& root) override {
    const RootResult expected = cpu_->start_tree(plan, root);
    RootResult result = gpu_->start_tree(plan, root);
    require_equal(spelt(expected.sums), spelt(result.sums));
    require_equal(spelt(expected.split), spelt(result.split));
    return result;
  }

  std::vector<Split> expand(std::span<const Expansion> batch) override {
    const std::vector<Split> expected = cpu_->expand(batch);
    std::vector<Split> splits = gpu_->expand(batch);
    for (size_t index = 0; index < expected.size(); ++index) {
      require_equal(spelt(expected[index]), spelt(splits.at(index)));
    }
    return splits;
  }

  std::vector<uint32_t> leaves(const GrownTree& tree) override {
    std::vector<uint32_t> leaves = gpu_->leaves(tree);
    require_same_bits(cpu_->leaves(tree), leaves, "leaves");
    return leaves;
  }

  void finish_tree(const GrownTree& tree) override {
    cpu_->finish_tree(tree);
    gpu_->finish_tree(tree);
    // The training scores wait for the next gradients, whose kernel adds the tree.
    if (has_validation_) scores(RowSet::validation);
  }

  void compute_halves_gradients(std::span<const uint8_t> halves) override {
    cpu_->compute_halves_gradients(halves);
    gpu_->compute_halves_gradients(halves);
    summarise(0, all_rows_);
  }

  std::vector<LeafSums> sum_leaves(const GrownTree& tree, SumScales scales) override {
    std::vector<LeafSums> sums = gpu_->sum_leaves(tree, scales);
    require_same_bits(cpu_->sum_leaves(tree, scales), sums, "sums of leaves");
    return sums;
  }

  std::vector<LeafSums> sum_classes(const GrownTree& tree, const ClassSumJob& job) override {
    std::vector<LeafSums> sums = gpu_->sum_classes(tree, job);
    require_same_bits(cpu_->sum_classes(tree, job), sums, "sums of classes");
    return sums;
  }

  void finish_shared_tree(const GrownTree& tree, std::span<const float> values) override {
    cpu_->finish_shared_tree(tree, values);
    gpu_->finish_shared_tree(tree, values);
    scores(RowSet::training);
    if (has_validation_) scores(RowSet::validation);
  }

  [[nodiscard]] BatchSize preferred_batch(size_t likely) const override {
    return gpu_->preferred_batch(likely);
  }

 private:
  void compare_gradients() {
    std::vector<uint32_t> rows = all_rows_;
    std::erase_if(rows, [&](uint32_t row) { return !turn_.has(row); });
    for (size_t output = 0; output < outputs_; ++output) summarise(output, rows);
    scores(RowSet::training);
  }

  std::unique_ptr<Backend> cpu_;
  std::unique_ptr<Backend> gpu_;
  size_t outputs_;
  bool has_validation_;
  std::vector<uint32_t> all_rows_;
  Turn turn_;
};

class TwinBinner final : public Binner {
 public:
  TwinBinner(Device& cpu, Device& gpu) : cpu_(cpu.make_binner()), gpu_(gpu.make_binner()) {}

  std::vector<std::vector<float>> choose_cuts(std::span<const ColumnSample> samples,
                                              uint32_t bins) override {
    const auto expected = cpu_->choose_cuts(samples, bins);
    auto cuts = gpu_->choose_cuts(samples, bins);
    for (size_t column = 0; column < samples.size(); ++column) {
      require_same_bits(expected[column], cuts.at(column), "cuts");
    }
    return cuts;
  }

  void use_cuts(const CutMatrix& cuts) override {
    cpu_->use_cuts(cuts);
    gpu_->use_cuts(cuts);
  }

  void assign_bins(const RowBlock& block, std::span<Bin> bins) override {
    std::vector<Bin> expected(bins.size());
    cpu_->assign_bins(block, expected);
    gpu_->assign_bins(block, bins);
    require_same_bits(std::span(expected), bins, "bins");
  }

 private:
  std::unique_ptr<Binner> cpu_;
  std::unique_ptr<Binner> gpu_;
};

class TwinDevice final : public Device {
 public:
  explicit TwinDevice(int ordinal) : gpu_(open_cuda_device(ordinal)) {}

  std::unique_ptr<Binner> make_binner() override {
    return std::make_unique<TwinBinner>(*cpu_, *gpu_);
  }
  std::unique_ptr<Backend> make_backend(const BackendInput& input) override {
    return std::make_unique<TwinBackend>(*cpu_, *gpu_, input);
  }

 private:
  std::unique_ptr<Device> cpu_ = open_cpu_device();
  std::unique_ptr<Device> gpu_;
};

}  // namespace

std::unique_ptr<Device> open_twin_device(int ordinal) {
  return std::make_unique<TwinDevice>(ordinal);
}

void NeedsGpu::SetUp() {
  try {
    list_gpus();
  } catch (const ResourceError& error) {
    GTEST_SKIP() << error.what();
  }
}

}  // namespace boostbin::test
