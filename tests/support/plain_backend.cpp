#include "support/plain_backend.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "objective/pointwise.hpp"

namespace boostbin::test {
namespace {

using Rows = std::vector<uint32_t>;

bool sends_left(const BinMatrix& bins, uint32_t row, const Split& split) {
  return goes_left(bins.at(row, split.feature), bins.features()[split.feature], split.position,
                   split.missing_goes_left, split.left_bins.view());
}

uint32_t leaf_of(const BinMatrix& bins, uint32_t row, const GrownTree& tree) {
  uint32_t node = 0;
  while (tree[node].left != 0)
    node = tree[node].left + (sends_left(bins, row, tree[node].split) ? 0 : 1);
  return node;
}

Split best_of_feature(const std::vector<Sums>& histogram, bool categorical, FeatureScan scan,
                      const SplitRules& rules, RandomKey key) {
  std::vector<uint32_t> order;
  for (uint32_t bin = 0; bin < histogram.size(); ++bin) {
    scan.total = scan.total + histogram[bin];
    if (bin + 1 == histogram.size() || (categorical && !rules.has_support(histogram[bin]))) {
      scan.loose = scan.loose + histogram[bin];
    } else {
      order.push_back(bin);
    }
  }
  if (categorical) {
    std::ranges::stable_sort(order, {},
                             [&](uint32_t bin) { return rules.category_rank(histogram[bin]); });
  }
  std::vector<uint32_t> filled;
  for (uint32_t position = 0; position < order.size(); ++position) {
    if (histogram[order[position]].hessian > 0) filled.push_back(position);
  }
  if (filled.empty()) return {};
  const uint32_t drawn = scan.drawn_position(key, filled.front(), filled.back());
  Split best;
  Sums prefix;
  for (uint32_t position = 0; position < order.size(); ++position) {
    prefix = prefix + histogram[order[position]];
    if (rules.draws_thresholds && position != drawn) continue;
    const Candidate candidate = scan.at(position, prefix, rules);
    if (candidate.score > best.score) best = {candidate, {}};
  }
  if (!categorical || best.score == -infinity) return best;
  best.score -= rules.category_charge(order.size());
  best.left_bins =
      best.missing_goes_left ? BitField::full(histogram.size()) : BitField(histogram.size());
  for (uint32_t position = 0; position < order.size(); ++position) {
    best.left_bins.clear(order[position]);
    if (position <= best.position) best.left_bins.set(order[position]);
  }
  return best;
}

class PlainBackend final : public Backend {
 public:
  PlainBackend(const BackendInput& input, size_t batch)
      : input_(input), bins_(input.training->bins), batch_(batch) {}

  void set_scores(RowSet rows, RowVector<double> scores) override { scores_[rows] = scores; }
  std::span<const double> scores(RowSet rows) override { return scores_[rows]; }

  void start_turn(const Turn& turn) override { turn_ = turn; }

  void compute_gradients(std::span<const PointwiseLoss> losses) override {
    const Targets& targets = input_.training->targets;
    gradients_.clear();
    for (size_t output = 0; output < losses.size(); ++output) {
      for (uint32_t row = 0; row < bins_.rows; ++row) {
        const Gradient gradient = gradient_of(row, output, losses[output], targets.labels[row]);
        const auto weight = static_cast<float>(weight_of(targets, row));
        gradients_.push_back(weighted(gradient, turn_.has(row) ? weight : 0));
      }
    }
  }

  void set_gradients(std::span<const Gradient> gradients) override {
    gradients_.assign(gradients.begin(), gradients.end());
  }

  GradientSummary summarise(size_t output, std::span<const uint32_t> probe_rows) override {
    const auto own = std::span(gradients_).subspan(output * bins_.rows, bins_.rows);
    GradientSummary summary;
    for (const Gradient gradient : own) {
      summary.largest = {std::max(summary.largest.first, std::abs(gradient.first)),
                         std::max(summary.largest.second, gradient.second)};
    }
    for (const uint32_t row : probe_rows) summary.probe.push_back(own[row]);
    return summary;
  }

  RootResult start_tree(const TreePlan& plan, const NodeSearch& root) override {
    plan_ = &plan;
    node_rows_.clear();
    integers_.assign(bins_.rows, {});
    Sums total;
    for (uint32_t row = 0; row < bins_.rows; ++row) {
      const Gradient gradient = gradients_[(plan.output * bins_.rows) + row];
      const float factor = plan.quantiser.sampler.factor(row, gradient);
      if (factor == 0) continue;
      integers_[row] = plan.quantiser.quantise(row, weighted(gradient, factor));
      integers_[row].rows = plan.rules.min_rows > 0 ? 1 : 0;
      total = total + integers_[row];
      node_rows_[0].push_back(row);
    }
    return {total, search(node_rows_[0], root)};
  }

  std::vector<Split> expand(std::span<const Expansion> batch) override {
    std::vector<Split> splits;
    for (const Expansion& expansion : batch) {
      for (const uint32_t row : node_rows_[expansion.parent]) {
        node_rows_[expansion.left + (sends_left(bins_, row, expansion.split) ? 0 : 1)].push_back(
            row);
      }
      splits.push_back(search(node_rows_[expansion.left], expansion.left_search));
      splits.push_back(search(node_rows_[expansion.left + 1], expansion.right_search));
    }
    return splits;
  }

  std::vector<uint32_t> leaves(const GrownTree& tree) override {
    std::vector<uint32_t> found(bins_.rows);
    for (uint32_t row = 0; row < bins_.rows; ++row) found[row] = leaf_of(bins_, row, tree);
    return found;
  }

  void finish_tree(const GrownTree& tree) override {
    for (auto& [set, scores] : scores_) {
      const BinMatrix& bins = set == RowSet::training ? bins_ : input_.validation->bins;
      for (uint32_t row = 0; row < bins.rows; ++row) {
        scores[(plan_->output * bins.rows) + row] += tree[leaf_of(bins, row, tree)].value;
      }
    }
  }

  void compute_halves_gradients(std::span<const uint8_t> halves) override {
    const Targets& targets = input_.training->targets;
    gradients_.clear();
    term_sums_.clear();
    for (uint32_t row = 0; row < bins_.rows; ++row) {
      std::array<float, 2> sums{};
      for (size_t output = 0; output < halves.size(); ++output) {
        sums[halves[output]] += term_of(row, output);
      }
      const bool is_second = halves[static_cast<size_t>(targets.labels[row])] != 0;
      gradients_.push_back(weighted(halves_gradient(sums[0], sums[1], is_second),
                                    static_cast<float>(weight_of(targets, row))));
      term_sums_.push_back(sums[0] + sums[1]);
    }
  }

  std::vector<LeafSums> sum_leaves(const GrownTree& tree, SumScales scales) override {
    std::vector<LeafSums> sums(tree.size());
    for (uint32_t row = 0; row < bins_.rows; ++row) {
      sums[leaf_of(bins_, row, tree)] +=
          LeafSums::of(gradients_[(plan_->output * bins_.rows) + row], scales);
    }
    return sums;
  }

  std::vector<LeafSums> sum_classes(const GrownTree& tree, const ClassSumJob& job) override {
    const Targets& targets = input_.training->targets;
    std::vector<LeafSums> sums(input_.outputs * job.leaves);
    for (uint32_t row = 0; row < bins_.rows; ++row) {
      for (size_t output = 0; output < input_.outputs; ++output) {
        const Gradient gradient = softmax_gradient(
            term_of(row, output), term_sums_[row],
            targets.labels[row] == static_cast<double>(output), job.hessian_factor);
        sums[(output * job.leaves) + tree[leaf_of(bins_, row, tree)].leaf] += LeafSums::of(
            weighted(gradient, static_cast<float>(weight_of(targets, row))), job.scales);
      }
    }
    return sums;
  }

  void finish_shared_tree(const GrownTree& tree, std::span<const float> values) override {
    for (auto& [set, scores] : scores_) {
      const BinMatrix& bins = set == RowSet::training ? bins_ : input_.validation->bins;
      for (size_t cell = 0; cell < scores.size(); ++cell) {
        const uint32_t leaf = tree[leaf_of(bins, cell % bins.rows, tree)].leaf;
        scores[cell] += values[(leaf * input_.outputs) + (cell / bins.rows)];
      }
    }
  }

  [[nodiscard]] BatchSize preferred_batch(size_t /*likely*/) const override {
    return {.least = batch_};
  }

 private:
  float term_of(uint32_t row, size_t output) {
    const RowVector<double>& scores = scores_[RowSet::training];
    double largest = scores[row];
    for (size_t cell = row; cell < scores.size(); cell += bins_.rows) {
      largest = std::max(largest, scores[cell]);
    }
    return softmax_term(scores[(output * bins_.rows) + row], largest);
  }

  Gradient gradient_of(uint32_t row, size_t output, PointwiseLoss loss, double label) {
    float sum = 0;
    for (size_t each = 0; each < input_.outputs; ++each) sum += term_of(row, each);
    Gradient gradient = softmax_gradient(term_of(row, output), sum,
                                         label == static_cast<double>(output), loss.parameter);
    const double margin = scores_[RowSet::training][(output * bins_.rows) + row];
    with_loss_kind(loss.kind, [&]<LossKind Kind>() {
      gradient = pointwise_gradient<Kind>(margin, label, loss.parameter);
    });
    return gradient;
  }

  Split search(const Rows& rows, const NodeSearch& node) const {
    Split best;
    (node.features.words().empty() ? plan_->features : node.features)
        .for_each([&](uint32_t feature) {
          std::vector<Sums> histogram(bins_.features()[feature].count);
          for (const uint32_t row : rows) {
            Sums& bin = histogram[bins_.at(row, feature)];
            bin = bin + integers_[row];
          }
          const int direction = plan_->directions.empty() ? 0 : plan_->directions[feature];
          const Split split =
              best_of_feature(histogram, bins_.features()[feature].categorical,
                              {.feature = feature, .direction = direction, .bounds = node.bounds},
                              plan_->rules, node.key);
          if (split.score > best.score) best = split;
        });
    return best;
  }

  BackendInput input_;
  const BinMatrix& bins_;
  size_t batch_;
  std::map<RowSet, RowVector<double>> scores_;
  std::vector<Gradient> gradients_;
  Turn turn_;
  std::vector<float> term_sums_;
  const TreePlan* plan_ = nullptr;
  std::vector<Sums> integers_;
  std::map<uint32_t, Rows> node_rows_;
};

class PlainDevice final : public Device {
 public:
  explicit PlainDevice(size_t batch) : batch_(batch) {}

  std::unique_ptr<Binner> make_binner() override { return nullptr; }
  std::unique_ptr<Backend> make_backend(const BackendInput& input) override {
    return std::make_unique<PlainBackend>(input, batch_);
  }

 private:
  size_t batch_;
};

}  // namespace

std::unique_ptr<Device> open_plain_device(size_t batch) {
  return std::make_unique<PlainDevice>(batch);
}

}  // namespace boostbin::test
