#include <memory>

#include "api/scoring.hpp"
#include "boostbin/score.hpp"
#include "options.hpp"
#include "print/json_output.hpp"
#include "print/text_output.hpp"
#include "storage/output_file.hpp"

namespace boostbin {
namespace {

struct EvalRequest {
  ScoringOptions input;
  std::string output = "-";
  bool json = false;
};

void run_eval(const EvalRequest& request) {
  const Scoring scoring = request.input.scoring();
  check_output_path(request.output, input_paths(scoring));
  const Evaluation result = evaluate(scoring, *request.input.parameters().task.metric);
  write_file(request.output, request.json ? evaluation_json(result) : evaluation_text(result));
}

}  // namespace

Command eval_command() {
  const auto request = std::make_shared<EvalRequest>();
  Command command{.name = "eval",
                  .summary = "Measure a model on labelled rows.",
                  .examples =
                      "  boostbin eval model.bin test.csv\n"
                      "  boostbin eval model.bin test.csv --metric auc,logloss --json\n",
                  .options = request->input.options({"metric", "bad_rows"}),
                  .run = [request] { run_eval(*request); }};
  command.options.push_back(output_option(request->output));
  command.options.push_back(switch_option("--json", "Write JSON.", request->json));
  return command;
}

}  // namespace boostbin
