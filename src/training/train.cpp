#include "boostbin/train.hpp"

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/log.hpp"
#include "base/output_file.hpp"
#include "base/parallel.hpp"
#include "base/stage_timer.hpp"
#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "cpu/device.hpp"
#include "cuda/device.hpp"
#include "model/model_file.hpp"
#include "training/fit.hpp"
#include "training/open_device.hpp"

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
}

}  // namespace

std::unique_ptr<Device> open_device(const std::string& name) {
  if (name == "cpu") return open_cpu_device();
  const size_t colon = name.find(':');
  return open_cuda_device(colon == std::string::npos ? 0 : std::stoi(name.substr(colon + 1)));
}

Names training_inputs(const Parameters& parameters) {
  Names inputs = parameters.data->empty() ? Names{"-"} : *parameters.data;
  inputs.insert(inputs.end(), parameters.valid->begin(), parameters.valid->end());
  const std::string& initial = *parameters.boosting.init_model;
  if (!initial.empty()) inputs.push_back(initial);
  return inputs;
}

TrainingReport train(Parameters parameters) {
  const Stopwatch watch;
  if (parameters.data->empty()) parameters.data = Names{"-"};
  validate(parameters);
  check_outputs(parameters);
  const std::unique_ptr<Device> device = open_device(*parameters.machine.device);

  Fitted fitted;
  with_threads(*parameters.machine.threads, [&] { fitted = fit(parameters, *device); });
  save_model(fitted.model, *parameters.model);
  fitted.report.total_seconds = watch.seconds();
  log_stage_times();
  log::info("saved {} rounds to {} in {:.2f} s", fitted.report.rounds, *parameters.model,
            fitted.report.total_seconds);
  return std::move(fitted.report);
}

}  // namespace boostbin
