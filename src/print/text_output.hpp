#pragma once

// Results for people to read. Text from a user's files is shown, never obeyed.

#include <cstddef>
#include <optional>
#include <string>

#include "boostbin/score.hpp"
#include "boostbin/select.hpp"
#include "model/model.hpp"

namespace boostbin {

/// The categories that a split sends left, if it is on a categorical column.
std::optional<Names> left_category_names(const Model& model, const Node& node);

std::string evaluation_text(const Evaluation& evaluation);
std::string folds_text(const CrossValidation& validation);
std::string model_text(const Model& model);
std::string tree_text(const Model& model, size_t tree);
/// For Graphviz.
std::string tree_dot(const Model& model, size_t tree);

}  // namespace boostbin
