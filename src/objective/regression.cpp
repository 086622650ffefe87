// Losses on the residual itself: squared, absolute, Huber (1964) and pinball (Koenker and Bassett
// 1978).

#include <utility>

#include "base/check.hpp"
#include "objective/centres.hpp"
#include "objective/families.hpp"
#include "objective/pointwise.hpp"
#include "objective/row_order.hpp"
#include "objective/row_sums.hpp"
#include "objective/whole_targets.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

class Squared : public Objective {
 public:
  explicit Squared(const Targets& targets) : targets_(targets) {}

  [[nodiscard]] std::vector<double> intercepts() const override {
    return {refined_mean(
        targets_, [&](size_t row) { return targets_.labels[row] - offset_of(targets_, row); })};
  }
  [[nodiscard]] std::vector<PointwiseLoss> pointwise_losses() const override {
    return {{LossKind::squared}};
  }

 private:
  const Targets& targets_;
};

/// A loss whose curvature says nothing of how far to step. Its gradients choose a tree's splits,
/// and each leaf then takes the constant that is best for its rows (Friedman 2001). Finding that
/// puts the rows in order, so among ranks the root does it.
class Robust : public Objective {
 public:
  Robust(const Targets& targets, std::vector<PointwiseLoss> losses)
      : cluster_(targets.cluster()), whole_(targets), losses_(std::move(losses)) {}

  [[nodiscard]] std::vector<double> intercepts() const override {
    std::vector<double> centres;
    std::vector<Residual> residuals(whole_->labels.size());
    for (const PointwiseLoss& loss : losses_) {
      for (size_t row = 0; row < residuals.size(); ++row)
        residuals[row] = residual_of(row, offset_of(*whole_, row));
      centres.push_back(cluster_.ask_root([&] { return centre(loss, residuals); }));
    }
    return centres;
  }
  [[nodiscard]] std::vector<PointwiseLoss> pointwise_losses() const override { return losses_; }

  [[nodiscard]] bool refits_leaves() const override { return true; }
  void refit_leaves(size_t output, std::span<const double> scores, std::span<const uint32_t> leaves,
                    std::span<double> steps) const override {
    RowVector<double> all_scores;
    RowVector<uint32_t> all_leaves;
    scores = whole_.gather(scores, 1, all_scores);
    leaves = whole_.gather(leaves, 1, all_leaves);
    const RowGroups groups(leaves);
    std::vector<double> found(steps.begin(), steps.end());
    parallel_for(groups.size(), [&](size_t group) {
      const RowSpan rows = groups[group];
      std::vector<Residual> residuals(rows.size());
      for (size_t place = 0; place < rows.size(); ++place)
        residuals[place] = residual_of(rows[place], scores[rows[place]]);
      found[leaves[rows.front()]] = centre(losses_[output], residuals);
    });
    cluster_.copy_from(0, found);
    std::ranges::copy(found, steps.begin());
  }

 private:
  [[nodiscard]] Residual residual_of(size_t row, double margin) const {
    return {whole_->labels[row] - margin, weight_of(*whole_, row)};
  }

  static double centre(const PointwiseLoss& loss, std::span<Residual> residuals) {
    if (loss.kind == LossKind::huber) return huber_centre(residuals, loss.parameter);
    return weighted_quantile(residuals, loss.kind == LossKind::absolute ? 0.5 : loss.parameter);
  }

  Cluster& cluster_;
  WholeTargets whole_;
  std::vector<PointwiseLoss> losses_;
};

}  // namespace

std::unique_ptr<Objective> make_regression(const TaskParameters& task, const Targets& targets) {
  const ObjectiveKind kind = *task.objective;
  if (kind == ObjectiveKind::squared) return std::make_unique<Squared>(targets);
  std::vector<PointwiseLoss> losses;
  if (kind == ObjectiveKind::absolute) losses.push_back({LossKind::absolute});
  if (kind == ObjectiveKind::huber) losses.push_back({LossKind::huber, *task.huber_delta});
  if (kind == ObjectiveKind::quantile) {
    for (const double level : rising_quantiles(task)) losses.push_back({LossKind::quantile, level});
  }
  BOOSTBIN_CHECK(!losses.empty());
  return std::make_unique<Robust>(targets, std::move(losses));
}

}  // namespace boostbin
