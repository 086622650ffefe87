#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "boostbin/parameters.hpp"
#include "support/random_data.hpp"
#include "tree/device.hpp"

namespace boostbin::test {

/// Boosting on a binned table, with none of the training layer.
class Trial {
 public:
  /// Keeps a third as many rows again for validation.
  Trial(uint32_t rows, const std::vector<RandomFeature>& features);

  Parameters parameters;
  Dataset training;
  std::vector<PointwiseLoss> losses{{.kind = LossKind::binary}};
  std::vector<int8_t> directions;
  bool wide = false;
  bool lists_leaves = true;
  bool updates_scores = true;

  /// Makes a back end, whose scores start at random.
  Backend& start(Device& device);
  /// Returns how many leaves of the round's last tree have rows, if they are listed.
  size_t step();
  /// Two rounds on the twin device. Returns as `step`.
  size_t compare();

 private:
  Dataset validation_;
  std::unique_ptr<Backend> backend_;
  uint32_t round_ = 0;
};

}  // namespace boostbin::test
