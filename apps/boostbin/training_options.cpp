#include "training_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "options.hpp"
#include "storage/output_file.hpp"

namespace boostbin {
namespace {

void refuse_table_as_config(const std::string& config) {
  constexpr std::array endings{".csv",     ".tsv", ".svm", ".libsvm",
                               ".parquet", ".gz",  ".zst", ".bins"};
  if (std::ranges::any_of(endings, [&](const char* ending) { return config.ends_with(ending); })) {
    throw UsageError(config + ": this is a table, where a config belongs",
                     fmt::format("pass it as --data {}", config));
  }
}

}  // namespace

void TrainingOptions::add_to(Command& command) {
  command.options.push_back(
      text_option("CONFIG", "",
                  "A TOML file of the keys below, or - for standard input. A flag wins.", config_));
  for (const Key& key : reader_.keys()) command.options.push_back(key_option(key, reader_));
}

const Parameters& TrainingOptions::read() {
  refuse_table_as_config(config_);
  if (!config_.empty()) reader_.read_file(config_);
  const Parameters& parameters = reader_.parameters();
  validate(parameters);
  if (config_ == "-" && std::ranges::count(training_inputs(parameters), "-") > 0) {
    throw UsageError("standard input holds the config, so it cannot hold data too",
                     "name a file in the key 'data'");
  }
  return parameters;
}

void TrainingOptions::protect_config(const std::string& output) const {
  if (!config_.empty() && !output.empty()) check_output_path(output, {config_});
}

void FoldingOptions::add_to(Command& command) {
  for (Option option :
       {count_option("--folds", fmt::format("The number of folds. Default: {}.", folding_.folds),
                     folds_),
        text_option("--fold-by", "COLUMN", "Keep the rows that agree in this column in one fold.",
                    folding_.group_column),
        text_option("--time", "COLUMN",
                    "Learn each fold only from the rows that are earlier in this column.",
                    folding_.time_column),
        switch_option("--in-order", "Learn each fold only from the rows above it in the data.",
                      folding_.in_order)}) {
    option.group = "Folds";
    command.options.push_back(option);
  }
}

Folding FoldingOptions::folding() const {
  Folding folding = folding_;
  folding.folds = folds_.value_or(folding.folds);
  return folding;
}

}  // namespace boostbin
