#pragma once

#include <cstdint>
#include <vector>

#include "base/bit_field.hpp"

namespace boostbin {

struct Node {
  /// 0 in a leaf. The right child is `left + 1`, and children come after their parent.
  uint32_t left = 0;
  uint32_t feature = 0;
  /// A number goes left when it is at most this.
  float threshold = 0;
  bool missing_goes_left = false;
  /// For a categorical feature, the categories that go left.
  BitField categories;
  /// What a row that ends here adds to its margin, already shrunk.
  double value = 0;
  double gain = 0;
  /// The hessian sum of the training rows that came here.
  double cover = 0;

  [[nodiscard]] bool is_leaf() const { return left == 0; }
  bool operator==(const Node&) const = default;
};

/// The root is node 0.
using Tree = std::vector<Node>;

}  // namespace boostbin
