#include "selection/local_search.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#include "automatic/two_digits.hpp"
#include "base/portable_math.hpp"
#include "config/settings.hpp"

namespace boostbin {
namespace {

struct Dial {
  /// What a whole turn multiplies the value by.
  double factor;
  double least;
  double most;
};

/// A value of 0, which means no limit or no penalty, stays so.
template <typename T>
void turn(Setting<T>& setting, double amount, Dial dial) {
  if (amount == 0 || *setting == 0) return;
  const double turned = *setting * portable_exp(amount * portable_log(dial.factor));
  const double value = two_digits(std::clamp(turned, dial.least, dial.most));
  setting.suggest(static_cast<T>(std::is_integral_v<T> ? std::round(value) : value));
}

}  // namespace

LocalSearch::LocalSearch(const Plan& start, bool may_vary_categories)
    : start_(start),
      best_(start),
      may_vary_categories_(may_vary_categories),
      key_(~*start.boosting.seed) {}

std::optional<Plan> LocalSearch::next() {
  // So many steps that lead nowhere new mean that the given keys have left nothing to try.
  constexpr int most_attempts = 200;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    choose_step();
    latest_ = after_step();
    if (tried_.insert(settings_toml(latest_)).second) return latest_;
  }
  return std::nullopt;
}

void LocalSearch::accept() {
  best_ = latest_;
  move_ = Move::repeat;
}

void LocalSearch::choose_step() {
  const Move move = std::exchange(move_, Move::draw);
  step_.back() = 0;
  if (move == Move::reverse) {
    for (double& amount : step_) amount = -amount;
  }
  if (move != Move::draw) return;

  move_ = Move::reverse;
  const RandomKey key = key_.child(draws_++);
  // Steps shorten as the search goes on, whatever its budget, so a longer search extends a shorter.
  const double reach = 0.4 + (0.6 * 15 / (15 + draws_));
  for (uint32_t dial = 0; dial + 1 < step_.size(); ++dial) {
    // Half the dials stay, so that a good turn is not always hidden by a bad one.
    const double amount = (4.0 * key.unit(dial)) - 2;
    step_[dial] = std::abs(amount) < 1 ? 0 : reach * amount / 2;
  }
  step_.back() = may_vary_categories_ && key.below(step_.size(), 8) == 0 ? 1 : 0;
}

Plan LocalSearch::after_step() const {
  Plan moved = best_;
  TreeParameters& tree = moved.tree;
  const auto [rate, size, penalty, weight, rows, columns, categories] = step_;
  if (*moved.boosting.booster == Booster::gbdt) {
    // A lower rate nearly always gains a little, at a cost in time that has no end.
    turn(moved.boosting.learning_rate, rate, {2, *start_.boosting.learning_rate / 2, 1});
  }
  if (*tree.max_leaves > 0 && !tree.max_leaves.given()) {
    turn(tree.max_leaves, size, {3, 2, 1000});
  } else {
    turn(tree.max_depth, size, {1.6, 1, 16});
  }
  turn(tree.l2, penalty, {10, *start_.tree.l2 / 1000, *start_.tree.l2 * 1000});
  turn(tree.min_child_weight, weight,
       {10, *start_.tree.min_child_weight / 1000, *start_.tree.min_child_weight * 1000});
  turn(moved.sampling.subsample, rows, {1.4, 0.1, 1});
  turn(moved.sampling.colsample_node, columns, {2, 0.02, 1});
  if (categories != 0) {
    tree.categories.suggest(*tree.categories == Categories::split ? Categories::target
                                                                  : Categories::split);
  }
  return moved;
}

}  // namespace boostbin
