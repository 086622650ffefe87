#include "task/link.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <vector>

namespace boostbin {
namespace {

std::vector<double> linked(ObjectiveKind kind, std::vector<double> margins) {
  apply_link(traits_of(kind).link, margins);
  return margins;
}

TEST(Link, EachObjectiveWithOneOutputHasItsOwn) {
  using enum ObjectiveKind;
  for (const ObjectiveKind kind : {squared, absolute, huber, quantile, lambdarank})
    EXPECT_EQ(linked(kind, {0.3})[0], 0.3);
  for (const ObjectiveKind kind : {poisson, gamma, tweedie, cox})
    EXPECT_DOUBLE_EQ(linked(kind, {std::log(3.0)})[0], 3);
  EXPECT_DOUBLE_EQ(linked(binary, {std::log(3.0)})[0], 0.75);
}

TEST(Link, ExtremeMarginsGiveProbabilities) {
  EXPECT_EQ(apply_link(traits_of(ObjectiveKind::binary).link, 1e4), 1);
  EXPECT_EQ(apply_link(traits_of(ObjectiveKind::binary).link, -1e4), 0);
  EXPECT_THAT(linked(ObjectiveKind::multiclass, {1e4, -1e4, 1e4}),
              testing::ElementsAre(0.5, 0, 0.5));
}

TEST(Link, QuantilesNeverCross) {
  EXPECT_THAT(linked(ObjectiveKind::quantile, {2, -1, 1}), testing::ElementsAre(-1, 1, 2));
}

TEST(Link, TiedClassesGoToTheEarlier) {
  EXPECT_EQ(likeliest_class(std::vector{0.0}), 0);
  EXPECT_EQ(likeliest_class(std::vector{0.1}), 1);
  EXPECT_EQ(likeliest_class(std::vector{0.0, 2.0, 2.0}), 1);
}

}  // namespace
}  // namespace boostbin
