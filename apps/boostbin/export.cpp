#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <memory>

#include "boostbin/error.hpp"
#include "boostbin/exchange.hpp"
#include "options.hpp"
#include "storage/output_file.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

ExportFormat format_named(const std::string& word) {
  constexpr std::array<KeyChoice, 4> formats{
      {{"xgboost", "xgb"}, {"lightgbm", "lgb lgbm"}, {"onnx"}, {"c"}}};
  const KeyChoice* const format = find_spelling(word, formats);
  if (format != nullptr) return static_cast<ExportFormat>(format - formats.data());
  throw UsageError(fmt::format("--to: '{}' is not one of xgboost, lightgbm, onnx, c", word));
}

void run_export(const Export& request) {
  if (request.format == ExportFormat::onnx && is_standard_output(request.output) &&
      isatty(STDOUT_FILENO) != 0) {
    throw UsageError("ONNX is binary, so it is not written to a terminal",
                     "name a file, as in --output model.onnx");
  }
  export_model(request);
}

}  // namespace

Command export_command() {
  const auto request = std::make_shared<Export>();
  return {
      .name = "export",
      .summary = "Write a model for XGBoost, LightGBM or ONNX Runtime, or as a C file.",
      .examples =
          "  boostbin export model.bin --to onnx --output model.onnx\n"
          "  boostbin export model.bin --to xgboost --codes codes.json > model.json\n"
          "  boostbin export model.bin --to c --prefix churn > churn.c\n",
      .options = {model_argument(request->model),
                  {.name = "--to",
                   .help = "The format: xgboost, lightgbm, onnx or c.",
                   .arity = Arity::one,
                   .value_name = "WORD",
                   .take = [request](
                               std::string_view,
                               const std::string& word) { request->format = format_named(word); },
                   .required = true,
                   .choices = {"xgboost", "lightgbm", "onnx", "c"}},
                  output_option(request->output),
                  text_option("--codes", "PATH",
                              "Also write the code table: the columns in order, and the codes of "
                              "their categories.",
                              request->codes),
                  switch_option(
                      "--without-offset",
                      "Export the model as it is for an offset of 0 and an exposure of 1.",
                      request->without_offset),
                  text_option("--prefix", "TEXT",
                              "What the names in a C file start with. Default: boostbin.",
                              request->prefix)},
      .run = [request] { run_export(*request); }};
}

}  // namespace boostbin
