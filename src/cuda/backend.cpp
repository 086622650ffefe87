#include "cuda/backend.hpp"

#include <optional>
#include <utility>
#include <vector>

#include "cuda/gradients.hpp"
#include "cuda/leaf_sums.hpp"
#include "cuda/loss.hpp"
#include "cuda/node_searcher.hpp"
#include "cuda/refit.hpp"
#include "cuda/scores.hpp"

namespace boostbin::cuda {
namespace {

/// What a set of rows has on the card besides its bins.
struct ScoredRows {
  ScoredRows(Stream& stream, const Targets& host, size_t outputs)
      : labels(stream.upload(host.labels)),
        weights(stream.upload(host.weights)),
        scores(labels.size() * outputs) {}

  static size_t bytes_needed(const Targets& host, size_t outputs) {
    return (std::span(host.labels).size_bytes() * (1 + outputs)) +
           std::span(host.weights).size_bytes();
  }

  [[nodiscard]] DeviceTargets targets() const { return {labels.view(), weights.view()}; }
  DeviceSpan<double> scores_of(size_t output) {
    return scores.edit().part(output * labels.size(), labels.size());
  }

  DeviceBuffer<double> labels;
  DeviceBuffer<float> weights;
  /// Output by output.
  DeviceBuffer<double> scores;
};

struct ValidationRows {
  ValidationRows(Stream& stream, const Dataset& data, size_t outputs)
      : columns(stream, data.bins), rows(stream, data.targets, outputs), kept(rows.scores.size()) {}

  DeviceColumns columns;
  ScoredRows rows;
  DeviceBuffer<double> kept;
  bool has_kept = false;
};

size_t bytes_needed(const BackendInput& input) {
  const auto& [bins, targets] = *input.training;
  size_t bytes = DeviceMatrix::bytes_needed(bins) + NodeSearcher::bytes_needed(bins) +
                 ScoredRows::bytes_needed(targets, input.outputs) +
                 (bins.rows * ((input.outputs * sizeof(Gradient)) + sizeof(uint32_t)));
  if (const Dataset* const held_out = input.validation) {
    bytes += DeviceColumns::bytes_needed(held_out->bins) +
             ScoredRows::bytes_needed(held_out->targets, input.outputs) +
             (held_out->bins.rows * input.outputs * sizeof(double));
  }
  // For messages, and for the driver's rounding.
  return bytes + (bytes / 32) + (size_t{1} << 20);
}

/// Each call starts by taking its card, since the thread may have used another in between.
class CudaBackend final : public Backend {
 public:
  CudaBackend(Stream stream, const BackendInput& input)
      : stream_(std::move(stream)),
        cluster_(input.training->targets.cluster()),
        rows_(input.training->bins.rows),
        matrix_(stream_, input.training->bins),
        training_(stream_, input.training->targets, input.outputs),
        gradients_(rows_ * input.outputs),
        largest_(input.outputs),
        leaves_(rows_),
        searcher_(stream_, input.training->bins, matrix_, cluster_) {
    if (input.validation != nullptr) validation_.emplace(stream_, *input.validation, input.outputs);
  }

  void set_scores(RowSet rows, RowVector<double> scores) override {
    stream_.use_on_this_thread();
    stream_.upload(scores, up_to_date(rows).scores.data());
  }

  std::span<const double> scores(RowSet rows) override {
    stream_.use_on_this_thread();
    const DeviceBuffer<double>& scores = up_to_date(rows).scores;
    fetched_scores_.resize(scores.size());
    stream_.download(scores.data(), std::span(fetched_scores_));
    return fetched_scores_;
  }

  void start_turn(const Turn& turn) override { turn_ = turn; }

  void compute_gradients(std::span<const PointwiseLoss> losses) override {
    stream_.use_on_this_thread();
    if (losses.front().kind == LossKind::softmax) {
      softmax_gradients(stream_, losses.size(), losses.front().parameter, training_.targets(),
                        up_to_date(RowSet::training).scores.view(), gradients_.edit());
      return measure_all_gradients();
    }
    stream_.clear(largest_.edit());
    for (size_t output = 0; output < losses.size(); ++output) {
      pointwise_gradients(stream_, output == output_ ? take_last_tree() : DeviceTree(),
                          losses[output], training_.targets(), training_.scores_of(output),
                          gradients_of(output));
    }
    if (turn_.turns > 1) measure_all_gradients();
  }

  void compute_other_gradients(const Objective& objective) override {
    const std::span<const RobustLoss> losses = objective.robust_losses();
    if (losses.empty()) return Backend::compute_other_gradients(objective);
    stream_.use_on_this_thread();
    up_to_date(RowSet::training);
    std::vector<std::span<const uint32_t>> counted(losses.size());
    for (size_t output = 0; output < losses.size(); ++output) {
      counted[output] = count_residuals(stream_, training_.targets(), training_.scores_of(output));
    }
    stream_.wait();
    std::vector<double> widths;
    for (const std::span<const uint32_t> own : counted) {
      std::vector<uint32_t> counts(own.begin(), own.end());
      cluster_.allreduce_counts(counts);
      widths.push_back(losses[widths.size()].width_for(typical_size(counts)));
    }
    for (size_t output = 0; output < losses.size(); ++output) {
      robust_gradients(stream_, losses[output], widths[output], training_.targets(),
                       training_.scores_of(output), gradients_of(output).values);
    }
    measure_all_gradients();
  }

  void set_gradients(std::span<const Gradient> gradients) override {
    stream_.use_on_this_thread();
    stream_.upload(gradients, gradients_.data());
    measure_all_gradients();
  }

  GradientSummary summarise(size_t output, std::span<const uint32_t> probe_rows) override {
    stream_.use_on_this_thread();
    return cuda::summarise(stream_, gradients_of(output), probe_rows);
  }

  RootResult start_tree(const TreePlan& plan, const NodeSearch& root) override {
    stream_.use_on_this_thread();
    up_to_date(RowSet::training);
    output_ = plan.output;
    return searcher_.start_tree(plan, root, gradients_of(output_).values);
  }

  std::vector<Split> expand(std::span<const Expansion> batch) override {
    stream_.use_on_this_thread();
    return searcher_.expand(batch);
  }

  std::vector<uint32_t> leaves(const GrownTree& tree) override {
    stream_.use_on_this_thread();
    find_leaves(stream_, send_tree(stream_, tree, matrix_.columns), leaves_.edit());
    std::vector<uint32_t> leaves(leaves_.size());
    stream_.download(leaves_.data(), std::span(leaves));
    return leaves;
  }

  std::vector<LeafSums> sum_leaves(const GrownTree& tree, SumScales scales) override {
    stream_.use_on_this_thread();
    find_leaves(stream_, send_tree(stream_, tree, matrix_.columns), leaves_.edit());
    std::vector<LeafSums> sums(tree.size());
    const DeviceSpan<LeafSums> on_card = leaf_sums_.reserve(sums.size());
    cuda::sum_leaves(stream_, gradients_of(output_).values, turn_, scales, leaves_.data(), on_card);
    stream_.download(on_card.data, std::span(sums));
    return sums;
  }

  void refit_leaves(const Objective& objective, size_t output, const GrownTree& tree,
                    std::span<double> steps) override {
    const std::span<const RobustLoss> losses = objective.robust_losses();
    // Among ranks, a leaf's rows meet on the root's host.
    if (losses.empty() || !cluster_.is_alone()) {
      return Backend::refit_leaves(objective, output, tree, steps);
    }
    stream_.use_on_this_thread();
    if (!refitter_) refitter_.emplace(stream_, training_.targets());
    find_leaves(stream_, send_tree(stream_, tree, matrix_.columns), leaves_.edit());
    refitter_->refit(losses[output], up_to_date(RowSet::training).scores_of(output), leaves_.view(),
                     steps);
  }

  void finish_tree(const GrownTree& tree) override {
    stream_.use_on_this_thread();
    up_to_date(RowSet::training);
    last_tree_ = tree;
    if (!validation_) return;
    add_leaf_values(stream_, send_tree(stream_, tree, validation_->columns),
                    validation_->rows.scores_of(output_));
  }

  void compute_halves_gradients(std::span<const uint8_t> halves) override {
    stream_.use_on_this_thread();
    halves_gradients(stream_, class_rows(), halves, gradients_of(0).values);
    stream_.clear(largest_.edit());
    measure_gradients(stream_, gradients_of(0), turn_);
  }

  std::vector<LeafSums> sum_classes(const GrownTree& tree, const ClassSumJob& job) override {
    stream_.use_on_this_thread();
    find_leaves(stream_, send_tree(stream_, tree, matrix_.columns), leaves_.edit());
    std::vector<LeafSums> sums(largest_.size() * job.leaves);
    const DeviceSpan<LeafSums> on_card = leaf_sums_.reserve(sums.size());
    cuda::sum_classes(stream_, class_rows(), job, leaves_.view(), send_leaf_numbers(stream_, tree),
                      on_card);
    stream_.download(on_card.data, std::span(sums));
    return sums;
  }

  void finish_shared_tree(const GrownTree& tree, std::span<const float> values) override {
    stream_.use_on_this_thread();
    const SharedLeaves leaves{send_leaf_numbers(stream_, tree), stream_.send(values).data,
                              largest_.size()};
    add_class_values(stream_, send_tree(stream_, tree, matrix_.columns), leaves,
                     up_to_date(RowSet::training).scores.edit());
    if (!validation_) return;
    add_class_values(stream_, send_tree(stream_, tree, validation_->columns), leaves,
                     validation_->rows.scores.edit());
  }

  double sum_loss(RowSet rows, const RowLoss& loss, const Targets& targets) override {
    stream_.use_on_this_thread();
    const ScoredRows& scored = up_to_date(rows);
    return cuda::sum_loss(stream_, loss, scored.targets(), scored.scores.view(), targets.shard);
  }

  void keep_scores() override {
    stream_.use_on_this_thread();
    ValidationRows& validation = validation_.value();
    stream_.copy(validation.rows.scores.view(), validation.kept.data());
    validation.has_kept = true;
  }

  RowVector<double> take_kept_scores() override {
    if (!validation_ || !std::exchange(validation_->has_kept, false)) return {};
    stream_.use_on_this_thread();
    RowVector<double> scores(validation_->kept.size());
    stream_.download(validation_->kept.data(), std::span(scores));
    return scores;
  }

  [[nodiscard]] BatchSize preferred_batch(size_t likely) const override {
    return {.least = std::max<size_t>(likely, 16)};
  }

 private:
  DeviceTree take_last_tree() {
    return send_tree(stream_, std::exchange(last_tree_, {}), matrix_.columns);
  }

  ScoredRows& up_to_date(RowSet rows) {
    if (rows == RowSet::validation) return validation_.value().rows;
    if (!last_tree_.empty())
      add_leaf_values(stream_, take_last_tree(), training_.scores_of(output_));
    return training_;
  }

  ClassRows class_rows() {
    return {training_.targets(), up_to_date(RowSet::training).scores.view(),
            softmax_rows_.reserve(rows_).data};
  }

  OutputGradients gradients_of(size_t output) {
    return {gradients_.edit().part(output * rows_, rows_), largest_.data() + output};
  }

  void measure_all_gradients() {
    stream_.clear(largest_.edit());
    for (size_t output = 0; output < largest_.size(); ++output) {
      measure_gradients(stream_, gradients_of(output), turn_);
    }
  }

  Stream stream_;
  Cluster& cluster_;
  size_t rows_;
  DeviceMatrix matrix_;
  ScoredRows training_;
  std::optional<ValidationRows> validation_;
  DeviceBuffer<Gradient> gradients_;
  DeviceBuffer<GradientSizes> largest_;
  DeviceBuffer<uint32_t> leaves_;
  NodeSearcher searcher_;
  std::optional<LeafRefitter> refitter_;
  /// Only for shared trees.
  DeviceBuffer<SoftmaxRow> softmax_rows_;
  DeviceBuffer<LeafSums> leaf_sums_;
  Turn turn_;
  size_t output_ = 0;
  /// Not yet in the training scores of `output_`: the next gradients add it in their own pass.
  GrownTree last_tree_;
  std::vector<double> fetched_scores_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(int ordinal, const BackendInput& input) {
  Stream stream(ordinal);
  require_free_bytes(bytes_needed(input));
  return std::make_unique<CudaBackend>(std::move(stream), input);
}

}  // namespace boostbin::cuda
