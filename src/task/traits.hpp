#pragma once

// What the rest of the program needs to know about an objective. Only the losses themselves, in
// src/objective, ask which one it is.

#include <cstdint>
#include <span>
#include <string_view>

#include "boostbin/parameters.hpp"

namespace boostbin {

/// What the labels are, and so what a model's outputs stand for.
enum class TaskKind : uint8_t { regression, quantiles, binary, multiclass, ranking, survival };

/// From a row's margins to its predictions. `sorted` keeps quantiles from crossing.
enum class Link : uint8_t { identity, log, logit, softmax, sorted };

/// The numeric labels that an objective takes, from the loosest rule to the strictest.
enum class LabelFloor : uint8_t { none, zero, above_zero };

struct TaskTraits {
  std::string_view name;
  /// Other tools' names for it, separated by blanks.
  std::string_view aliases;
  /// Reported unless `metric` is given, separated by blanks. The first is the loss.
  std::string_view metrics;
  TaskKind kind = TaskKind::regression;
  Link link = Link::identity;
  LabelFloor label_floor = LabelFloor::none;
  /// Whether every round puts the rows in order, to refit leaves or to find who is at risk.
  bool sorts_rows = false;
  /// Whether most rows may have no event, so that a small leaf can have a very low margin.
  bool counts_events = false;

  [[nodiscard]] bool has_classes() const {
    return kind == TaskKind::binary || kind == TaskKind::multiclass;
  }
};

/// In the order of `ObjectiveKind`.
std::span<const TaskTraits> all_traits();

const TaskTraits& traits_of(ObjectiveKind objective);

inline std::string_view name_of(ObjectiveKind objective) { return traits_of(objective).name; }

}  // namespace boostbin
