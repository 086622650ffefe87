#include "exchange/objectives.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "runtime/log.hpp"
#include "text/cells.hpp"

namespace boostbin {
namespace {

void log_change_of_loss(std::string_view from, std::string_view to) {
  log::info("the objective {} becomes {}, which predicts the same but has another loss", from, to);
}

}  // namespace

std::string_view exported_objective(std::span<const ObjectiveName> names, ObjectiveKind kind) {
  const auto entry = std::ranges::find(names, kind, &ObjectiveName::kind);
  if (entry == names.end()) {
    throw DataError(fmt::format("the objective {} cannot be exported", name_of(kind)));
  }
  if (!entry->same_loss) log_change_of_loss(name_of(kind), entry->name);
  return entry->name;
}

ObjectiveKind imported_objective(std::span<const ObjectiveName> names, std::string_view name) {
  const auto entry = std::ranges::find(names, name, &ObjectiveName::name);
  if (entry == names.end()) {
    throw DataError(fmt::format("the objective {} cannot be imported", shown(name)),
                    "no objective of boostbin turns a margin into the same prediction");
  }
  if (!entry->same_loss) log_change_of_loss(name, name_of(entry->kind));
  return entry->kind;
}

}  // namespace boostbin
