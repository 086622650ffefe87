#include "boostbin/train.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>

#include "api/json_output.hpp"
#include "base/output_file.hpp"
#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "options.hpp"

namespace boostbin {
namespace {

struct TrainRequest {
  std::string config;
  bool json = false;
  ParameterReader reader;
};

void refuse_table_as_config(const std::string& config) {
  constexpr std::array endings{".csv", ".tsv", ".svm", ".libsvm", ".gz", ".zst"};
  if (std::ranges::any_of(endings, [&](const char* ending) { return config.ends_with(ending); })) {
    throw UsageError(config + ": this is a table, where a config belongs",
                     fmt::format("pass it as --data {}", config));
  }
}

/// The faults that only the command line can have, since training sees no config and no JSON.
void check_paths(const TrainRequest& request, const Parameters& parameters) {
  const Names& data = *parameters.data;
  if (request.config == "-" &&
      (data.empty() ||
       std::ranges::count(data, "-") + std::ranges::count(*parameters.valid, "-") > 0)) {
    throw UsageError("standard input holds the config, so it cannot hold data too",
                     "name a file in the key 'data'");
  }
  if (request.json && is_standard_output(*parameters.model)) {
    throw UsageError("the model and --json would both go to standard output",
                     "write the model to a file");
  }
  if (request.config.empty()) return;
  check_output_path(*parameters.model, {request.config});
  const std::string& checkpoint = *parameters.boosting.checkpoint;
  if (!checkpoint.empty()) check_output_path(checkpoint, {request.config});
}

void run_train(TrainRequest& request) {
  refuse_table_as_config(request.config);
  if (!request.config.empty()) request.reader.read_file(request.config);
  const Parameters& parameters = request.reader.parameters();
  validate(parameters);
  check_paths(request, parameters);
  const TrainingReport report = train(parameters);
  if (request.json) write_file("-", report_json(report));
}

}  // namespace

Command train_command() {
  const auto request = std::make_shared<TrainRequest>();
  Command command{
      .name = "train",
      .summary = "Train a model, from a config, from flags, or from both.",
      .examples =
          "  boostbin train --data houses.csv --label price\n"
          "  boostbin train config.toml --rounds 500 --max-depth 8 --model deep.bin\n"
          "  boostbin train --data 2024-*.csv.gz --valid 2025.csv --label late --early-stopping "
          "20\n",
      .options = {{.name = "CONFIG",
                   .help = "A TOML file of the keys below, or - for standard input. A flag wins.",
                   .arity = Arity::one,
                   .take = [request](std::string_view,
                                     const std::string& path) { request->config = path; }},
                  switch_option("--json", "Print the rounds, metrics and seconds as JSON.",
                                request->json)},
      .run = [request] { run_train(*request); }};
  for (const Key& key : request->reader.keys()) {
    command.options.push_back(key_option(key, request->reader));
  }
  return command;
}

}  // namespace boostbin
