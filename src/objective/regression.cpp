// Losses on the residual itself: squared, absolute, Huber (1964) and pinball (Koenker and Bassett
// 1978).

#include <algorithm>
#include <bit>
#include <cmath>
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

/// The mean size of the residuals that are not 0, with the largest tenth winsorised. It is read
/// from counts, so that neither threads nor ranks change it. Collective.
double typical_size(const Targets& targets, auto&& residual_of) {
  // A class is a double's exponent and first two fraction bits.
  constexpr int shift = 50;
  std::vector<uint32_t> counts(size_t{1} << (63 - shift));
  for (size_t row = 0; row < targets.labels.size(); ++row) {
    ++counts[std::bit_cast<uint64_t>(std::abs(residual_of(row))) >> shift];
  }
  targets.cluster().allreduce_counts(counts);
  const double rows = targets.all_rows() - counts[0];
  double mean = 0;
  double left = rows;
  for (uint64_t size_class = 1; left > 0; ++size_class) {
    const double taken = left - counts[size_class] <= rows / 10 ? left : counts[size_class];
    mean += taken / rows * std::bit_cast<double>(size_class << shift);
    left -= taken;
  }
  return mean;
}

/// A loss whose slope is constant on either side of a corner at 0.
struct RobustLoss {
  /// The slopes where the label is over the margin, and where it is under.
  double over = 1;
  double under = 1;
  /// Huber's loss is quadratic this close to the corner.
  double delta = 0;
  double level = 0.5;

  [[nodiscard]] double centre(std::span<Residual> residuals) const {
    return delta > 0 ? huber_centre(residuals, delta) : weighted_quantile(residuals, level);
  }

  /// The slope at `excess`, the margin less the label. Half of it fades to 0 within about `width`
  /// of the corner. The other half holds almost to the corner, and so still shows the slightest
  /// error.
  [[nodiscard]] double slope(double excess, double width, double least_width) const {
    if (excess == 0) return 0;
    const double size = std::max(std::abs(excess), delta);
    // Huber's slope fades by itself, unless `delta` is far below the residuals.
    const auto faded = [&](double over_width) {
      return excess / (size + std::max(over_width - (4 * delta), 0.0));
    };
    return (excess < 0 ? over : under) * (faded(width) + faded(least_width)) / 2;
  }
};

/// A loss whose curvature says nothing of how far to step. Its gradients choose a tree's splits,
/// and each leaf then takes the constant that is best for its rows (Friedman 2001). Finding that
/// puts the rows in order, so among ranks the root does it.
///
/// Shrunken steps approach tied labels and never cross them, so by its sign alone a row that has
/// arrived looks like one that is far off, and no split would part them. The gradients are
/// therefore smoothed (Horowitz 1998), over a width that follows the residuals. The leaves are not.
class Robust : public Objective {
 public:
  Robust(const Targets& targets, std::vector<RobustLoss> losses)
      : targets_(targets), whole_(targets), losses_(std::move(losses)) {
    const double median = constant_for(RobustLoss());
    least_width_ = 1e-4 * typical_size(targets, [&](size_t row) {
                     return targets.labels[row] - offset_of(targets, row) - median;
                   });
  }

  [[nodiscard]] std::vector<double> intercepts() const override {
    std::vector<double> centres(losses_.size());
    std::ranges::transform(losses_, centres.begin(),
                           [&](const RobustLoss& loss) { return constant_for(loss); });
    return centres;
  }

  [[nodiscard]] RowVector<Gradient> gradients(std::span<const double> scores) const override {
    const size_t rows = targets_.labels.size();
    RowVector<Gradient> result(scores.size());
    for (size_t first = 0; const RobustLoss& loss : losses_) {
      const auto excess = [&](size_t row) { return scores[first + row] - targets_.labels[row]; };
      // Few rows lie beyond an extreme level, and they lie closer to it than the rest.
      const double width =
          2 * std::sqrt(loss.level * (1 - loss.level)) * typical_size(targets_, excess);
      parallel_ranges(rows, 8192, [&](size_t begin, size_t end) {
        for (size_t row = begin; row < end; ++row) {
          result[first + row] =
              weighted({static_cast<float>(
                            loss.slope(excess(row), std::max(width, least_width_), least_width_)),
                        1},
                       static_cast<float>(weight_of(targets_, row)));
        }
      });
      first += rows;
    }
    return result;
  }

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
      found[leaves[rows.front()]] = losses_[output].centre(residuals);
    });
    targets_.cluster().copy_from(0, found);
    std::ranges::copy(found, steps.begin());
  }

 private:
  [[nodiscard]] Residual residual_of(size_t row, double margin) const {
    return {whole_->labels[row] - margin, weight_of(*whole_, row)};
  }

  [[nodiscard]] double constant_for(const RobustLoss& loss) const {
    std::vector<Residual> residuals(whole_->labels.size());
    for (size_t row = 0; row < residuals.size(); ++row)
      residuals[row] = residual_of(row, offset_of(*whole_, row));
    return targets_.cluster().ask_root([&] { return loss.centre(residuals); });
  }

  const Targets& targets_;
  WholeTargets whole_;
  std::vector<RobustLoss> losses_;
  /// Residuals far below this are as good as ties.
  double least_width_ = 0;
};

}  // namespace

std::unique_ptr<Objective> make_regression(const TaskParameters& task, const Targets& targets) {
  const ObjectiveKind kind = *task.objective;
  if (kind == ObjectiveKind::squared) return std::make_unique<Squared>(targets);
  std::vector<RobustLoss> losses;
  if (kind == ObjectiveKind::absolute) losses.emplace_back();
  if (kind == ObjectiveKind::huber) {
    const double delta = *task.huber_delta;
    losses.push_back({.over = delta, .under = delta, .delta = delta});
  }
  if (kind == ObjectiveKind::quantile) {
    for (const double level : rising_quantiles(task)) {
      losses.push_back({.over = level, .under = 1 - level, .level = level});
    }
  }
  BOOSTBIN_CHECK(!losses.empty());
  return std::make_unique<Robust>(targets, std::move(losses));
}

}  // namespace boostbin
