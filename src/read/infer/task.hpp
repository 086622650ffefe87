#pragma once

// From the labels that a table holds to its objective and classes.

#include <optional>
#include <string>

#include "boostbin/parameters.hpp"
#include "data/schema.hpp"
#include "read/infer/labels.hpp"
#include "task/traits.hpp"

namespace boostbin {

/// The objective that is given, or that follows from the roles alone. An exposure makes it Poisson
/// until the labels are known.
std::optional<ObjectiveKind> objective_from_keys(const Parameters& parameters, const Roles& roles);

/// Whether the labels are numbers, among which any text is a fault.
bool text_is_stray(const LabelProfile& labels, std::optional<ObjectiveKind> objective);

struct Task {
  ObjectiveKind objective = ObjectiveKind::squared;
  Names classes;
  /// Why this objective, where that is not plain.
  std::string reason;
};

/// `where` starts each message, and names the file and column.
Task resolve_task(const LabelProfile& labels, const Parameters& parameters, const Schema& schema,
                  const std::string& where);

}  // namespace boostbin
