#include "training/scale_limits.hpp"

#include <fmt/core.h>

#include <string_view>

#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "objective/objective.hpp"

namespace boostbin {

void check_scale(const Parameters& parameters, ObjectiveKind objective, const Cluster& cluster) {
  if (!cluster.is_alone() && objective == ObjectiveKind::cox) {
    throw UsageError(
        "the cox objective cannot run on several ranks, as each row's gradient depends on all the "
        "others",
        "train it with boostbin, in one process");
  }
  if (parameters.machine.memory_limit->empty()) return;
  const auto refuse = [](std::string_view what, std::string_view remedy) {
    throw UsageError(fmt::format("memory_limit cannot be kept {}", what),
                     fmt::format("leave out --memory-limit, or {}", remedy));
  };
  if (!cluster.is_alone()) refuse("on several ranks", "use boostbin, in one process");
  if (*parameters.machine.device != "cpu") refuse("on a GPU", "use --device cpu");
  if (traits_of(objective).sorts_rows && *parameters.boosting.rounds > 0) {
    refuse(fmt::format("with the {} objective, which sorts the rows in every round",
                       name_of(objective)),
           "choose another objective");
  }
}

}  // namespace boostbin
