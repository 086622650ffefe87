#pragma once

// Where a search goes next. It takes a random step from the best settings so far, takes it again if
// it helped, and tries the opposite if it did not. So no range need be guessed for the data, and
// most trials fall near settings that are known to be good.

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "base/random.hpp"
#include "boostbin/parameters.hpp"

namespace boostbin {

class LocalSearch {
 public:
  /// No key that is given in `start` ever changes. `may_vary_categories` says whether that key
  /// makes any difference to the data.
  LocalSearch(const Parameters& start, bool may_vary_categories);

  /// `start` itself, and then settings that have not been returned before, while there are any.
  std::optional<Parameters> next();
  /// Says that the latest settings are the best so far.
  void accept();

 private:
  /// For each dial, how far to turn it, from -1 to 1. The last entry switches `categories`.
  using Step = std::array<double, 7>;

  void choose_step();
  [[nodiscard]] Parameters after_step() const;

  Parameters start_;
  Parameters best_;
  Parameters latest_;
  bool may_vary_categories_;
  RandomKey key_;
  uint32_t draws_ = 0;
  Step step_{};
  enum class Plan : uint8_t { stay, draw, repeat, reverse } plan_ = Plan::stay;
  std::set<std::string> tried_;
};

}  // namespace boostbin
