#include "automatic/final_run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "automatic/portfolio.hpp"
#include "automatic/tree_size.hpp"
#include "automatic/two_digits.hpp"

namespace boostbin {
namespace {

double affordable_rounds(const FinalMember& member, const FinalRun& run) {
  const double work = run.allowance.final_work * member.plan.weight / (1 + run.refits);
  const double rounds = work / round_work(member.plan, member.shape);
  if (!run.allowance.is_sparing) return std::max(rounds, 100.0);
  // If long steps were needed, each column may say something, and wants a few splits of its own.
  const double splits = member.proven_rate > 0 ? 3 * static_cast<double>(run.columns) : 0;
  const double least = 400 * std::min(run.allowance.thoroughness, 1.0);
  return std::max(std::clamp(splits / leaves_of(member.plan.tree), rounds, 2.5 * rounds), least);
}

/// The rounds that a run would like, as far as a large table allows.
double allowed_rounds(double wanted, const FinalMember& member, const FinalRun& run) {
  const bool is_bound = run.allowance.is_sparing && !member.plan.boosting.learning_rate.given();
  return is_bound ? std::min(wanted, affordable_rounds(member, run)) : wanted;
}

/// More rounds at a lower rate always gain a little, so their number is set by what each costs to
/// score and to grow. A blend averages its members' noise away, so a light one needs fewer.
double usual_rounds_for(const FinalMember& member, const FinalRun& run) {
  const TreeParameters& tree = member.plan.tree;
  const double leaves = leaves_of(tree);
  const double width = std::max(static_cast<double>(run.columns) / 50, 1.0);
  const double trees = *tree.class_trees == ClassTrees::shared ? 1 : member.shape.outputs;
  const double thoroughness = run.allowance.thoroughness;
  const double most = thoroughness * (run.allowance.is_sparing ? 4000 / trees : 2500);
  const double alone = std::max(
      std::min(std::max(thoroughness, 1.0) * 120'000 / (leaves * width * trees), most), 400.0);
  const double share = std::min(1.5 * member.plan.weight, 1.0);
  return std::min(alone * share, affordable_rounds(member, run));
}

/// Covers the distance in about the usual rounds.
void choose_pace(FinalMember& member, const FinalRun& run) {
  BoostingParameters& boosting = member.plan.boosting;
  double distance = member.distance;
  if (boosting.rounds.given()) {
    const double rate = distance / std::max(*boosting.rounds, 1);
    return boosting.learning_rate.suggest(two_digits(std::clamp(rate, 0.001, 0.3)));
  }
  if (!boosting.learning_rate.given()) {
    const double usual_rounds = usual_rounds_for(member, run);
    const bool is_hasty =
        member.plan.weight < 1 || *boosting.effort == Effort::fast || run.allowance.is_sparing;
    const bool is_shared = *member.plan.tree.class_trees == ClassTrees::shared;
    const double most_rate = std::max(is_shared ? 0.2 : is_hasty ? 0.15 : 0.1, member.proven_rate);
    const double least_rate = run.allowance.is_sparing ? 0.03 : 0.01;
    // The end of a long way gains less than long steps would lose.
    distance = std::min(distance, allowed_rounds(1.5 * usual_rounds, member, run) * most_rate);
    const double rate = std::clamp(distance / usual_rounds, least_rate, most_rate);
    boosting.learning_rate.suggest(two_digits(rate));
  }
  constexpr double most_rounds = 20'000;
  boosting.rounds.suggest(
      static_cast<int>(std::min(std::ceil(distance / *boosting.learning_rate), most_rounds)));
}

void hasten(BoostingParameters& boosting, uint32_t percent) {
  if (percent == 100 || boosting.rounds.given()) return;
  const double fraction = percent / 100.0;
  boosting.rounds.suggest(static_cast<int>(std::ceil(*boosting.rounds * fraction)));
  const double rate = *boosting.learning_rate;
  boosting.learning_rate.suggest(two_digits(std::max(rate, std::min(rate / fraction, 0.4))));
}

}  // namespace

Plan plan_final_run(std::vector<FinalMember> members, const FinalRun& run, Pacer& pacer) {
  double work = 0;
  int rounds = 0;
  for (FinalMember& member : members) {
    choose_pace(member, run);
    work += *member.plan.boosting.rounds * round_work(member.plan, member.shape);
    rounds += *member.plan.boosting.rounds;
  }
  const bool has_fixed_rounds = members.front().plan.boosting.rounds.given();
  const uint32_t percent =
      has_fixed_rounds ? 100 : pacer.pace(work * (1 + run.refits), run.search_work);

  std::vector<Plan> plans;
  for (FinalMember& member : members) {
    BoostingParameters& boosting = member.plan.boosting;
    hasten(boosting, percent);
    if (run.is_watched) boosting.early_stopping.suggest(std::clamp(rounds / 10, 50, 200));
    if (*boosting.early_stopping > 0) {
      const auto most = static_cast<int>(allowed_rounds(2.0 * *boosting.rounds, member, run));
      boosting.rounds.suggest(std::max(*boosting.rounds, most));
    }
    boosting.seed = member_seed(*boosting.seed, plans.size());
    plans.push_back(std::move(member.plan));
  }
  Plan plan = plans.front();
  if (plans.size() == 1) return plan;
  plan.weight = 1;
  plan.has_pairs = std::ranges::any_of(plans, &Plan::has_pairs);
  rounds = 0;
  for (const Plan& member : plans) rounds += *member.boosting.rounds;
  plan.boosting.rounds.suggest(rounds);
  plan.members = std::move(plans);
  return plan;
}

}  // namespace boostbin
