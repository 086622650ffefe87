#pragma once

// The data-parallel stages of boosting. A back end keeps rows, gradients, scores and histograms on
// its side and takes a whole batch of nodes in each call, so a GPU waits once for each batch and a
// cluster needs one collective. Every result is exact: back ends differ only in speed.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/bit_field.hpp"
#include "base/random.hpp"
#include "binning/bin_matrix.hpp"
#include "objective/class_halves.hpp"
#include "objective/gradient.hpp"
#include "objective/objective.hpp"
#include "objective/pointwise.hpp"
#include "objective/row_loss.hpp"
#include "tree/fixed_point.hpp"
#include "tree/leaf_sums.hpp"
#include "tree/split_rules.hpp"

namespace boostbin {

struct Split : Candidate {
  /// For a categorical feature: the bins that go left, in a field of `FeatureBins::count` bits.
  BitField left_bins;
};

/// A node of the tree being grown. The root is 0 and the right child is `left + 1`.
struct GrownNode {
  /// 0 in a leaf.
  uint32_t left = 0;
  Split split;
  /// What a leaf adds to its rows' scores.
  double value = 0;
  /// In a tree that all classes share: the leaf's number.
  uint32_t leaf = 0;
};
/// May hold nodes that the root does not lead to: those of expansions that went unused.
using GrownTree = std::vector<GrownNode>;

struct GradientSummary {
  /// The largest sizes over all rows. Infinite or NaN if any row's is.
  Gradient largest;
  /// The gradients of the rows asked for.
  std::vector<Gradient> probe;
};

struct TreePlan {
  size_t output = 0;
  Quantiser quantiser;
  SplitRules rules;
  /// The features that any node of this tree may use. Others need no histograms.
  BitField features;
  /// Each feature's monotone constraint; empty when there are none.
  std::span<const int8_t> directions;
};

/// What a node's split search must obey.
struct NodeSearch {
  Bounds bounds;
  /// A subset of the tree's features; empty for all of them.
  BitField features;
  /// False when the node's children will be leaves, so its histogram need not be kept.
  bool may_expand = true;
  /// For random thresholds.
  RandomKey key;
};

/// Divide a searched node's rows, and search both children.
struct Expansion {
  uint32_t parent = 0;
  uint32_t left = 0;
  Split split;
  Sums left_sums;
  Sums right_sums;
  NodeSearch left_search;
  NodeSearch right_search;
};

struct RootResult {
  Sums sums;
  Split split;
};

/// The sums of every class's gradients in each leaf of a shared tree.
struct ClassSumJob {
  uint32_t leaves = 0;
  double hessian_factor = 1;
  SumScales scales;
};

/// How many expansions are worth doing at once, though under a leaf limit some then go unused.
struct BatchSize {
  size_t least = 1;
  size_t most = 1;
  /// Between the two, a batch ends once its smaller children have this share of the tree's hessian.
  double enough_share = 0;
};

/// Which rows a call is about.
enum class RowSet : uint8_t { training, validation };

class Backend {
 public:
  virtual ~Backend() = default;

  /// Scores and gradients lie output by output, each with one value for every row.
  virtual void set_scores(RowSet rows, RowVector<double> scores) = 0;
  /// Valid until the next call of anything else.
  virtual std::span<const double> scores(RowSet rows) = 0;

  /// Says whose turn it is, until the next call. `compute_gradients` must follow, and other rows'
  /// gradients then count for nothing.
  virtual void start_turn(const Turn& turn) = 0;
  /// Sets the weighted gradients of every output from the scores, with a loss for each output.
  virtual void compute_gradients(std::span<const PointwiseLoss> losses) = 0;
  /// The same for an objective that works on the host.
  virtual void set_gradients(std::span<const Gradient> gradients) = 0;
  virtual GradientSummary summarise(size_t output, std::span<const uint32_t> probe_rows) = 0;

  /// Samples and quantises the rows, and searches the root. `plan` outlives the tree.
  virtual RootResult start_tree(const TreePlan& plan, const NodeSearch& root) = 0;
  /// The best splits of each expansion's left and right child. Node numbers rise from call to call.
  virtual std::vector<Split> expand(std::span<const Expansion> batch) = 0;
  /// The leaf of every training row, sampled or not.
  virtual std::vector<uint32_t> leaves(const GrownTree& tree) = 0;
  /// For each node that is a leaf, the sums of the tree's output over this rank's training rows,
  /// sampled or not, whose turn it is.
  virtual std::vector<LeafSums> sum_leaves(const GrownTree& tree, SumScales scales) = 0;
  /// Adds the leaves' values to the scores of all training and validation rows. A node may be split
  /// here that was never expanded, and an expanded one may be a leaf.
  virtual void finish_tree(const GrownTree& tree) = 0;

  // A tree that all classes share takes these three steps, and between the first two is grown as
  // any other, on output 0.

  /// Sets output 0's gradients to the weighted `halves_gradient`s. `halves` has 0 or 1 for each
  /// class.
  virtual void compute_halves_gradients(std::span<const uint8_t> halves) = 0;
  /// Over all this rank's training rows, sampled or not: class by class, a sum for each leaf.
  virtual std::vector<LeafSums> sum_classes(const GrownTree& tree, const ClassSumJob& job) = 0;
  /// As `finish_tree`, with `values` laid out as `Tree::class_values`.
  virtual void finish_shared_tree(const GrownTree& tree, std::span<const float> values) = 0;

  /// Most of the first `likely` expansions will be used.
  [[nodiscard]] virtual BatchSize preferred_batch(size_t likely) const = 0;
  /// A back end on the same gradients and scores, on which another thread may grow another output's
  /// tree meanwhile. Null unless that beats sharing out each tree's work.
  virtual std::unique_ptr<Backend> make_companion() { return nullptr; }

  // The rest works on the host, from `scores`. A back end with a memory of its own does the same
  // there, and spares the copy.

  /// Collective. As `compute_gradients`, for an objective that has no pointwise losses.
  virtual void compute_other_gradients(const Objective& objective);
  /// Collective. `Objective::refit_leaves` for the leaves of `tree`.
  virtual void refit_leaves(const Objective& objective, size_t output, const GrownTree& tree,
                            std::span<double> steps);
  /// Collective. `targets` are those of `rows`.
  virtual double sum_loss(RowSet rows, const RowLoss& loss, const Targets& targets);
  /// Sets a copy of the validation scores aside, in place of any earlier one.
  virtual void keep_scores();
  /// Empty if none were kept.
  virtual RowVector<double> take_kept_scores();

 private:
  RowVector<double> kept_;
};

/// Each search checks that a feature's bins add up to their node's total, and else throws this
/// `ResourceError`. The sums are integers, so only a fault can make them differ.
[[noreturn]] void refuse_histogram(std::string_view device);

/// What a back end works on. The data outlives it. If the training rows are one rank's shard, then
/// construction, `start_tree` and `expand` are collective, and their results are those of all rows.
struct BackendInput {
  const Dataset* training = nullptr;
  /// Binned with the same cuts. Null when there is none.
  const Dataset* validation = nullptr;
  size_t outputs = 1;
};

}  // namespace boostbin
