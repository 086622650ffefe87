#include <memory>
#include <utility>

#include "boostbin/exchange.hpp"
#include "options.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

Option names_option(std::string name, std::string help, Names& target) {
  return {.name = std::move(name),
          .help = std::move(help),
          .arity = Arity::one,
          .value_name = "LIST",
          .take = [&target](std::string_view, const std::string& list) {
            for (std::string& item : split_list(list)) target.push_back(std::move(item));
          }};
}

}  // namespace

Command import_command() {
  const auto request = std::make_shared<Import>();
  Option file = text_option("FILE", "",
                            "What save_model wrote: XGBoost's JSON or UBJSON, or LightGBM's text.",
                            request->file);
  file.required = true;
  return {.name = "import",
          .summary = "Read a model that XGBoost or LightGBM trained.",
          .examples =
              "  boostbin import xgboost.json --model model.bin\n"
              "  boostbin import lightgbm.txt --model model.bin --label churned --classes no,yes\n",
          .options = {file,
                      text_option("--model", "PATH",
                                  "Where to write the model. Default: model.bin.", request->model),
                      names_option("--columns", "New names for all the columns, in order.",
                                   request->columns),
                      names_option("--classes", "Names for the classes 0, 1 and so on.",
                                   request->classes),
                      names_option("--categorical",
                                   "For LightGBM: the data frame's columns of the type category.",
                                   request->categorical),
                      text_option("--codes", "PATH",
                                  "A code table, which names the columns and their categories.",
                                  request->codes),
                      text_option("--label", "TEXT",
                                  "The label's column, for eval. Default: label.", request->label),
                      text_option("--group", "TEXT", "The query's column, for eval. Default: qid.",
                                  request->group),
                      text_option("--event", "TEXT",
                                  "The event's column, for eval. Default: event.", request->event)},
          .run = [request] { import_model(*request); }};
}

}  // namespace boostbin
