#include "boostbin/train.hpp"

#include <memory>

#include "api/train_together.hpp"
#include "boostbin/error.hpp"
#include "options.hpp"
#include "print/json_output.hpp"
#include "read/shards.hpp"
#include "storage/output_file.hpp"
#include "training_options.hpp"

namespace boostbin {
namespace {

struct TrainRequest {
  TrainingOptions training;
  bool json = false;
};

void run_train(TrainRequest& request, Cluster& cluster) {
  if (!cluster.is_alone()) refuse_pipes({request.training.config()});
  const Parameters& parameters = request.training.read();
  if (request.json && is_standard_output(*parameters.model)) {
    throw UsageError("the model and --json would both go to standard output",
                     "write the model to a file");
  }
  request.training.protect_config(*parameters.model);
  request.training.protect_config(*parameters.boosting.checkpoint);
  const TrainingReport report = train_together(parameters, cluster);
  if (request.json) write_file("-", report_json(report));
}

}  // namespace

Command train_command(Cluster& cluster) {
  const auto request = std::make_shared<TrainRequest>();
  Command command{
      .name = "train",
      .summary = "Train a model, from a config, from flags, or from both.",
      .examples =
          "  boostbin train --data houses.csv --label price\n"
          "  boostbin train config.toml --rounds 500 --max-depth 8 --model deep.bin\n"
          "  boostbin train --data 2024-*.csv.gz --valid 2025.csv --label late --early-stopping "
          "20\n",
      .options = {switch_option("--json", "Print the rounds, metrics and seconds as JSON.",
                                request->json)},
      .run = [request, &cluster] { run_train(*request, cluster); }};
  request->training.add_to(command);
  return command;
}

}  // namespace boostbin
