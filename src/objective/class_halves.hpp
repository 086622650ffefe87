#pragma once

// The rules of `class_trees = "shared"` for a row, on both devices.
//
// Each round parts the classes into two halves at random, as output codes do (Schapire 1997), and
// grows one tree on the log loss of telling the halves apart. That is a random projection of the
// gradients (Iosipoi and Vakhrushev 2022), so histograms stay scalar. Every leaf then takes a
// Newton step for each class, from all its rows.

#include "base/host_device.hpp"
#include "objective/gradient.hpp"

namespace boostbin {

/// The gradient for raising the margins of the second half. `first` and `second` are the sums of
/// each half's softmax terms, as floats in class order.
BOOSTBIN_HOST_DEVICE Gradient halves_gradient(float first, float second, bool label_is_second) {
  const float first_chance = first / (first + second);
  const float second_chance = second / (first + second);
  return {label_is_second ? -first_chance : second_chance, first_chance * second_chance};
}

}  // namespace boostbin
