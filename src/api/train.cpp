#include "boostbin/train.hpp"

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "api/train_together.hpp"
#include "boosting/checkpoint_file.hpp"
#include "boosting/memory_budget.hpp"
#include "config/settings.hpp"
#include "model/model_file.hpp"
#include "read/delimited/sidecars.hpp"
#include "runtime/cores.hpp"
#include "runtime/log.hpp"
#include "runtime/parallel.hpp"
#include "runtime/stage_timer.hpp"
#include "storage/output_file.hpp"
#include "training/open_device.hpp"
#include "training/train.hpp"

namespace boostbin {
namespace {

void check_outputs(const Parameters& parameters) {
  Names inputs = training_inputs(parameters);
  const BoostingParameters& boosting = parameters.boosting;
  if (!boosting.checkpoint->empty()) {
    check_output_path(*boosting.checkpoint, inputs);
    inputs.push_back(*boosting.checkpoint);
  }
  check_output_path(*parameters.model, inputs);
  protect_unfinished_checkpoint(parameters);
}

int threads_for(const MachineParameters& machine, const Cluster& cluster) {
  if (*machine.threads != 0) return *machine.threads;
  return default_threads(cluster.ranks_on_own_cores());
}

}  // namespace

Names training_inputs(const Parameters& parameters) {
  Names inputs = or_standard_input(*parameters.data);
  inputs.insert(inputs.end(), parameters.valid->begin(), parameters.valid->end());
  inputs = with_sidecars(inputs);
  const std::string& initial = *parameters.boosting.init_model;
  if (!initial.empty()) inputs.push_back(initial);
  return inputs;
}

TrainingReport train(Parameters parameters) {
  return train_together(std::move(parameters), lone_process());
}

TrainingReport train_together(Parameters parameters, Cluster& cluster) {
  const Stopwatch watch;
  parameters.data = or_standard_input(*parameters.data);
  // What is logged decides which metrics are worked out, and all ranks take part in those.
  if (!cluster.is_alone()) log::set_level(cluster.ask_root(log::level));
  validate(parameters);
  check_scale(parameters, *parameters.task.objective, cluster);
  if (cluster.is_root()) check_outputs(parameters);
  const std::unique_ptr<Device> device = open_device(*parameters.machine.device, cluster);
  const std::unique_ptr<Pager> pager = open_pager(parameters.machine);

  Trained trained;
  with_threads(threads_for(parameters.machine, cluster),
               [&] { trained = train_model(parameters, *device, cluster); });
  if (cluster.is_root()) {
    save_model(std::move(trained.model), *parameters.model);
    mark_checkpoint_finished(*parameters.boosting.checkpoint);
  }
  warn_if_limit_was_passed();
  trained.report.total_seconds = watch.seconds();
  log_stage_times();
  log::info("saved {} rounds to {} in {:.2f} s", trained.report.rounds, *parameters.model,
            trained.report.total_seconds);
  return std::move(trained.report);
}

}  // namespace boostbin
