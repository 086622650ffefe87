#include "automatic/automatic.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "automatic/blend_weights.hpp"
#include "automatic/calibration.hpp"
#include "automatic/final_run.hpp"
#include "automatic/gradient_scale.hpp"
#include "automatic/portfolio.hpp"
#include "automatic/sampling.hpp"
#include "automatic/settings_search.hpp"
#include "automatic/tree_size.hpp"
#include "automatic/trials.hpp"
#include "automatic/two_digits.hpp"
#include "features/target_encoding.hpp"
#include "folds/folds.hpp"
#include "task/traits.hpp"

namespace boostbin {
namespace {

class Chooser {
 public:
  Chooser(const Plan& plan, const Problem& problem, Device& device, Pacer& pacer)
      : problem_(problem),
        data_(problem.training.data),
        device_(device),
        pacer_(pacer),
        scale_(measure_gradients(plan.task, problem)),
        shape_(shape_of(data_, scale_.outputs)),
        may_pair_(plan.has_pairs),
        choices_{.given = plan},
        plan_(plan),
        final_run_{.allowance = allowance_for(plan, shape_),
                   .columns = problem.start.schema.first_word(),
                   .is_watched = problem.validation.has_value()} {
    plan_.has_pairs = false;
    if (plan_.boosting.rounds.given()) {
      final_run_.allowance.most_members = 1;
    }
  }

  Choices choose() && {
    if (std::ranges::any_of(problem_.start.schema.columns, has_many_categories)) {
      plan_.tree.categories.suggest(Categories::target);
    }
    plan_.tree.min_child_weight.suggest(two_digits(0.02 * scale_.unit));
    if (problem_.start.task().kind == TaskKind::quantiles) plan_.task.calibrate.suggest(true);
    if (*plan_.task.calibrate) final_run_.refits = Calibration::likely_refits(data_.targets);

    Plan& plan = choices_.plan;
    plan = *plan_.boosting.booster == Booster::forest ? choose_forest() : choose_boosting();
    if (Names kinds = *plan.columns.derive; plan.has_pairs) {
      kinds.emplace_back("pairs");
      plan.columns.derive.suggest(kinds);
    }
    if (problem_.validation || *plan.boosting.early_stopping > 0) choices_.held_out.reset();
    return std::move(choices_);
  }

 private:
  /// A forest's trees are averaged, so more and larger ones cannot overfit. Its one short trial
  /// only finds how new rows will fare.
  Plan choose_forest() {
    const bool counts_events = traits_of(*plan_.task.objective).counts_events;
    plan_.tree.l2.suggest(two_digits((counts_events ? 8 : 1) * scale_.unit));
    choose_leaves(plan_.tree, static_cast<int>(std::clamp(shape_.rows / 10, 8.0, 2000.0)));
    plan_.boosting.rounds.suggest(300);
    if (problem_.validation || *plan_.boosting.rounds == 0 || !Trials::are_possible(problem_)) {
      return plan_;
    }
    Plan brief = plan_;
    brief.boosting.rounds = std::min(*plan_.boosting.rounds, 30);
    trials_.emplace(brief, problem_, scale_, final_run_.allowance, device_, pacer_);
    if (const Trial* const trial = trials_->run_to_end(brief)) {
      blend({trial});
      choices_.least_rounds = *brief.boosting.rounds / 2;
    }
    return plan_;
  }

  Plan choose_boosting() {
    choose_sampling(plan_.sampling, data_, shape_, final_run_.allowance);
    // With so many, one tree for all is both quicker and more accurate.
    constexpr size_t many_classes = 10;
    if (problem_.start.schema.classes.size() >= many_classes && *plan_.sampling.row_turns == 1) {
      plan_.tree.class_trees.suggest(ClassTrees::shared);
    }
    std::vector<FinalMember> members;
    if (Trials::are_possible(problem_) && pacer_.allows_trial()) members = search();
    if (members.empty()) {
      plan_.tree.l2.suggest(two_digits(scale_.unit));
      choose_leaves(plan_.tree, tree_sizes[likely_size(shape_.rows)]);
      members.push_back({plan_, 5, shape_});
    }
    Plan plan = plan_final_run(std::move(members), final_run_, pacer_);
    if (choices_.held_out && !problem_.validation && *plan.boosting.early_stopping == 0) {
      match_held_out_rows(plan);
    }
    return plan;
  }

  /// The held-out margins are of the trials' best rounds. Given rounds, or a lack of time, may take
  /// the final run to quite another place.
  void match_held_out_rows(const Plan& plan) {
    const auto distance_of = [](const Plan& own) {
      return *own.boosting.rounds * *own.boosting.learning_rate;
    };
    double least_share = 0;
    for (size_t member = 0; member < blended_.size(); ++member) {
      const double distance = distance_of(plan.members.empty() ? plan : plan.members[member]);
      least_share = std::max(least_share, blended_[member].trial->least_like_distance() / distance);
    }
    const double least_rounds = std::min(least_share, 2.0) * *plan.boosting.rounds;
    choices_.least_rounds = static_cast<uint32_t>(std::ceil(least_rounds));
    const Trial& first = *blended_.front().trial;
    const bool goes_too_far =
        plan.boosting.rounds.given() && distance_of(plan) > 2 * first.distance();
    if (least_share <= 1 && !goes_too_far) return;

    choices_.held_out.reset();
    if (!plan.members.empty() || *plan.boosting.rounds == 0) return;
    Plan alike = first.plan;
    const double needed = std::max(distance_of(plan) / *first.plan.boosting.learning_rate, 50.0);
    alike.boosting.rounds = static_cast<int>(std::min<double>(needed, *plan.boosting.rounds));
    alike.boosting.learning_rate = distance_of(plan) / *alike.boosting.rounds;
    if (const Trial* const trial = trials_.value().run_to_end(alike)) {
      blend({trial});
      choices_.least_rounds = *plan.boosting.rounds - (*plan.boosting.rounds / 10);
    }
  }

  std::vector<FinalMember> search() {
    const Allowance& allowance = final_run_.allowance;
    Plan start = plan_;
    start.tree.l2.suggest(two_digits(4 * scale_.unit));
    Trials& trials = trials_.emplace(start, problem_, scale_, allowance, device_, pacer_);
    std::vector<const Trial*> candidates =
        search_single_model(start, problem_, scale_, trials, allowance.variations > 0 ? 0.55 : 1);
    std::vector<FinalMember> members;
    if (!candidates.empty()) {
      // Among models that find next to nothing, the best is only the luckiest.
      const Trial& best = *candidates.front();
      const bool has_learnt =
          best.losses.front() - best.loss > chance_difference(best.loss, scale_.effective_rows);
      if (may_pair_ && has_learnt) {
        const Trial* const paired = try_pairs(*candidates.front(), scale_, trials);
        if (paired != nullptr) candidates.insert(candidates.begin(), paired);
      }
      if (allowance.most_members == 1 || !has_learnt) {
        candidates.resize(1);
      } else {
        const auto others = try_variations(*candidates.front(), allowance.variations, trials);
        candidates.insert(candidates.end(), others.begin(), others.end());
      }
      blend(candidates);
      for (const WeightedTrial& member : blended_) {
        members.push_back(on_all_rows(member, trials.rows()));
      }
      // If the trials had only a sample, a hold-out checks the rounds, unless it would take the
      // latest rows from the model or be too small to judge by.
      final_run_.is_watched |= shape_.rows > trials.rows() && !is_cautious();
    }
    final_run_.search_work = trials.work();
    return members;
  }

  void blend(const std::vector<const Trial*>& candidates) {
    const Trials& trials = trials_.value();
    Examples& held_out = choices_.held_out.emplace(trials.folds().held_out());
    Blend found =
        weigh_trials(candidates, trials.judged(held_out.data.targets),
                     problem_.start.schema.classes.size(), final_run_.allowance.most_members);
    held_out.margins = std::move(found.margins);
    choices_.turns = trials.folds().turns();
    blended_ = found.members;
  }

  [[nodiscard]] bool is_cautious() const { return has_times(data_.targets) || scale_.is_scarce(); }

  /// The final run has more rows than a fold and takes smaller steps, so it bears larger trees or
  /// else a longer way. Later rows and few rows call for the latter.
  [[nodiscard]] FinalMember on_all_rows(const WeightedTrial& weighted, uint32_t trial_rows) const {
    const Trial& trial = *weighted.trial;
    FinalMember member{.plan = plan_, .shape = trial.shape};
    member.plan.tree = trial.plan.tree;
    member.plan.sampling = trial.plan.sampling;
    member.plan.has_pairs = trial.plan.has_pairs;
    member.plan.weight = weighted.weight;
    member.shape.rows = shape_.rows;
    const double growth = std::sqrt(shape_.rows / trial_rows);
    const bool is_sparing = final_run_.allowance.is_sparing;
    const bool grows = !is_cautious() && leaves_are_open(plan_.tree);
    // The smallest on offer might have been smaller still.
    const bool keeps_size =
        is_sparing && *trial.plan.tree.max_leaves == tree_sizes[least_sparing_size];
    // Larger trees cost a large table rounds, and so suit it only if it is short of splits.
    const double sparing_growth = trial.takes_long_steps ? std::max(growth, 1.5) : 1.5;
    if (grows && !keeps_size)
      scale_leaves(member.plan.tree, is_sparing ? sparing_growth : 1.5 * growth);
    if (is_sparing) take_turns(member.plan, problem_, shape_);
    if (trial.takes_long_steps) member.proven_rate = *trial.plan.boosting.learning_rate;
    // A member that fits more than it could bear alone is steadied by the others.
    const double boldness = weighted.weight < 1 ? 1.25 : 1;
    // A trial that stops at once may only have had unlucky rows, and a few small trees do no harm.
    member.distance = std::max(
        trial.distance() * boldness * (grows ? 0.9 : 1.2) * std::sqrt(growth), least_distance);
    return member;
  }

  const Problem& problem_;
  const Dataset& data_;
  Device& device_;
  Pacer& pacer_;
  GradientScale scale_;
  TableShape shape_;
  bool may_pair_;
  Choices choices_;
  /// With what follows from the shape of the data.
  Plan plan_;
  FinalRun final_run_;
  std::optional<Trials> trials_;
  std::vector<WeightedTrial> blended_;
};

}  // namespace

Choices choose_settings(const Plan& plan, const Problem& problem, Device& device, Pacer& pacer) {
  return Chooser(plan, problem, device, pacer).choose();
}

}  // namespace boostbin
