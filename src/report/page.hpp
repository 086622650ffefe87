#pragma once

#include <optional>
#include <string>

#include "model/model.hpp"
#include "report/rows.hpp"

namespace boostbin::report {

struct Subject {
  /// For the reader.
  std::string name;
  Model model;
  /// Resolved, for the metrics.
  TaskParameters task;
  /// Neither table is empty. The second has labels, and only adds to the learning curves.
  std::optional<Rows> data;
  std::optional<Rows> training;
};

/// A whole HTML document that refers to nothing outside itself. It uses the enclosing team of
/// threads, and does not depend on their number.
std::string page(const Subject& subject);

}  // namespace boostbin::report
