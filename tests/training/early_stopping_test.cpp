#include "boosting/early_stopping.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <utility>
#include <vector>

namespace boostbin {
namespace {

using testing::Pair;

/// The best round and the last.
std::pair<size_t, size_t> follow(const std::vector<double>& losses, const Patience& patience) {
  EarlyStopping stopping(patience);
  size_t round = 0;
  for (const double loss : losses) {
    stopping.observe(++round, loss);
    if (stopping.is_over()) break;
  }
  return {stopping.best_round(), round};
}

size_t two_rounds(size_t /*best_round*/) { return 2; }

TEST(EarlyStopping, KeepsTheFirstOfEqualLossesAndWaitsForItsPatience) {
  EXPECT_THAT(follow({5, 3, 4, 2, 2, 3, 1}, two_rounds), Pair(4, 6));
  EXPECT_THAT(follow({5, 3, 4, 2, 2, 3, 1}, [](size_t best) { return best; }), Pair(7, 7));
}

TEST(EarlyStopping, ALossWithNoValueKeepsTheLatestRoundButNeverBeatsAValue) {
  const double none = std::nan("");
  EXPECT_THAT(follow({none, none, none, none}, two_rounds), Pair(4, 4));
  EXPECT_THAT(follow({none, 7, none, none, 1}, two_rounds), Pair(2, 4));
}

}  // namespace
}  // namespace boostbin
