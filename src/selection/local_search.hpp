#pragma once

// Randomised direct search (Wu, Wang and Huang 2021, FLOW2). It takes a random step from the best
// settings so far, takes it again if it helped, and tries the opposite if it did not. So no range
// need be guessed for the data, and most trials fall near settings that are known to be good.

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "base/random.hpp"
#include "config/plan.hpp"

namespace boostbin {

class LocalSearch {
 public:
  /// No key that is given in `start` ever changes. `may_vary_categories` says whether that key
  /// makes any difference to the data.
  LocalSearch(const Plan& start, bool may_vary_categories);

  /// `start` itself, and then settings that have not been returned before, while there are any.
  std::optional<Plan> next();
  /// Says that the latest settings are the best so far.
  void accept();

 private:
  /// For each dial, how far to turn it, from -1 to 1. The last entry switches `categories`.
  using Step = std::array<double, 7>;

  void choose_step();
  [[nodiscard]] Plan after_step() const;

  Plan start_;
  Plan best_;
  Plan latest_;
  bool may_vary_categories_;
  RandomKey key_;
  uint32_t draws_ = 0;
  Step step_{};
  enum class Move : uint8_t { stay, draw, repeat, reverse } move_ = Move::stay;
  std::set<std::string> tried_;
};

}  // namespace boostbin
