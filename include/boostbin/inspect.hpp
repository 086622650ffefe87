#pragma once

// What a saved model holds. Each function throws `Error`.

#include <cstddef>
#include <cstdint>
#include <string>

namespace boostbin {

enum class Notation : uint8_t { text, json, dot };

/// The model's schema, settings and importances, as text or JSON.
std::string describe_model(const std::string& path, Notation notation);

/// One tree. They are counted from 0, round by round, with one for each output.
std::string describe_tree(const std::string& path, size_t tree, Notation notation);

}  // namespace boostbin
