#include <fmt/core.h>
#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <optional>

#include "boostbin/error.hpp"
#include "boostbin/score.hpp"
#include "options.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

struct PredictRequest {
  ScoringOptions input;
  PredictionOutput output;
};

/// Page faults would be most of the time that one row takes. So the heap grows once, onto huge
/// pages, and keeps what is freed. It is only advice, and nothing depends on its being taken.
void prepare_heap() {
#ifdef M_MMAP_THRESHOLD
  constexpr int huge_page = 2 << 20;
  constexpr int bytes = 6 * huge_page;
  mallopt(M_MMAP_THRESHOLD, 2 * bytes);
  mallopt(M_TRIM_THRESHOLD, 4 * bytes);
  void* const stretch = std::aligned_alloc(huge_page, bytes);
  madvise(stretch, bytes, MADV_HUGEPAGE);
  std::free(stretch);
#endif
}

void run_predict(const PredictRequest& request) {
  prepare_heap();
  predict(request.input.scoring(), request.output);
}

Option interval_option(std::optional<double>& level) {
  return {.name = "--interval",
          .help = "Add the bounds of a regression that hold this fraction of labels, such as 0.9.",
          .arity = Arity::one,
          .value_name = "X",
          .take = [&level](std::string_view, const std::string& text) {
            level = parse_real(text);
            if (level) return;
            throw UsageError(fmt::format("--interval: '{}' is not a number", text),
                             "give the fraction of labels to cover, as in --interval 0.9");
          }};
}

std::vector<Option> output_options(PredictionOutput& output) {
  return {
      output_option(output.path),
      word_option("--kind",
                  "What to write: value (or probability), margin, class or leaf. Default: value.",
                  {{"value", "probability"}, {"margin"}, {"class"}, {"leaf"}},
                  [&output](size_t word) { output.kind = static_cast<PredictionKind>(word); }),
      interval_option(output.interval), keep_option(output.keep),
      spreadsheet_option(output.for_spreadsheet)};
}

}  // namespace

Command predict_command() {
  const auto request = std::make_shared<PredictRequest>();
  Command command{
      .name = "predict",
      .summary = "Score rows in order, and write the predictions.",
      .examples =
          "  boostbin predict model.bin new.csv > predictions.csv\n"
          "  boostbin predict model.bin new.csv.gz --keep id,date --output scored.csv\n"
          "  boostbin predict model.bin new.csv --interval 0.9\n"
          "  head -n 100 new.csv | boostbin predict model.bin --kind class\n"
          "  boostbin predict model.bin new.jsonl --bad-rows blank --keep-all -o scored.jsonl\n",
      .options = output_options(request->output),
      .run = [request] { run_predict(*request); }};
  for (const Option& option : table_options(request->output.table))
    command.options.push_back(option);
  for (const Option& option : request->input.options({"decision_threshold"}))
    command.options.push_back(option);
  return command;
}

}  // namespace boostbin
