#include "config/keys.hpp"

#include <array>

#include "task/traits.hpp"

namespace boostbin {
namespace {

template <size_t size>
using Choices = std::array<KeyChoice, size>;

constexpr Choices<4> format_words{
    {{"csv", "tsv"}, {"libsvm", "svm svmlight"}, {"parquet"}, {"jsonl", "ndjson json_lines"}}};
constexpr Choices<2> absent_words{{{"zero", "0"}, {"missing"}}};
constexpr Choices<2> bad_row_words{{{"error"}, {"skip"}}};
constexpr Choices<2> booster_words{{{"gbdt", "gbtree gbrt"}, {"forest", "rf random_forest"}}};
constexpr Choices<2> growth_words{{{"depth", "depthwise"}, {"leaf", "lossguide leafwise"}}};
constexpr Choices<2> threshold_words{{{"best"}, {"random"}}};
constexpr Choices<2> class_tree_words{
    {{"separate", "one_output_per_tree"}, {"shared", "multi_output_tree"}}};
constexpr Choices<3> effort_words{{{"fast"}, {"standard"}, {"best"}}};
constexpr Choices<2> category_words{{{"split"}, {"target"}}};
constexpr Choices<2> sampling_words{{{"uniform"}, {"gradient", "gradient_based mvs"}}};
constexpr Choices<2> device_words{{{"cpu"}, {"cuda", "gpu"}}};
constexpr Choices<6> mark_words{{{",", "comma"},
                                 {";", "semicolon"},
                                 {"\t", "tab \\t"},
                                 {"|", "bar pipe"},
                                 {" ", "space"},
                                 {".", "point dot"}}};

constexpr KeyRange fraction{.most = 1, .above_least = true};
constexpr KeyRange above_zero{.above_least = true};
constexpr double most_rounds = 10'000'000;
constexpr std::string_view from_file = "from the file";

std::span<const KeyChoice> objective_choices() {
  static const std::vector<KeyChoice> choices = [] {
    std::vector<KeyChoice> all;
    for (const TaskTraits& traits : all_traits()) all.push_back({traits.name, traits.aliases});
    return all;
  }();
  return choices;
}

// clang-format off
std::vector<Key> file_keys(Parameters& parameters) {
  DialectParameters& dialect = parameters.dialect;
  CellParameters& cells = parameters.cells;
  return {
      {.name = "data", .field = &parameters.data,
       .help = "Training files, stacked in order. Each may be compressed, a pipe, or -.",
       .aliases = "train train_data train_data_file data_filename", .scope = KeyScope::path, .otherwise = "standard input"},
      {.name = "valid", .field = &parameters.valid,
       .help = "Validation files, for metrics and early stopping.",
       .aliases = "valid_data valid_data_file test test_data test_data_file eval_set", .scope = KeyScope::path},
      {.name = "model", .field = &parameters.model,
       .help = "Where to write the model.",
       .aliases = "output_model model_output model_out", .scope = KeyScope::path},
      {.name = "format", .field = &dialect.format,
       .help = "The kind of file.",
       .scope = KeyScope::dialect, .choices = format_words, .otherwise = from_file},
      {.name = "encoding", .field = &dialect.encoding,
       .help = "The text's encoding, by any name that iconv knows. It is never guessed.",
       .scope = KeyScope::dialect},
      {.name = "quote", .field = &dialect.quote,
       .help = "The quote mark of a table, or none.",
       .aliases = "quotechar", .scope = KeyScope::dialect},
      {.name = "delimiter", .field = &dialect.delimiter,
       .help = "The character between fields, or its name, such as tab.",
       .aliases = "sep separator", .scope = KeyScope::dialect, .choices = mark_words,
       .otherwise = from_file},
      {.name = "decimal", .field = &dialect.decimal,
       .help = "The decimal mark: point or comma.",
       .scope = KeyScope::dialect, .choices = mark_words, .otherwise = from_file},
      {.name = "thousands", .field = &dialect.thousands,
       .help = "The mark between groups of digits.",
       .scope = KeyScope::dialect, .choices = mark_words, .otherwise = from_file},
      {.name = "header", .field = &dialect.header,
       .help = "Whether the first row names the columns.",
       .aliases = "has_header", .scope = KeyScope::dialect, .otherwise = from_file},
      {.name = "skip_rows", .field = &dialect.skip_rows,
       .help = "Lines to pass over before the table starts.",
       .scope = KeyScope::dialect, .otherwise = from_file},
      {.name = "comment", .field = &dialect.comment,
       .help = "Lines that start with this are passed over.",
       .scope = KeyScope::dialect},
      {.name = "missing", .field = &cells.missing,
       .help = "The cells that are missing values, in any letter case. It replaces the default list.",
       .aliases = "na_values", .scope = KeyScope::cells},
      {.name = "absent", .field = &cells.absent,
       .help = "What an entry left out of a LibSVM row means.",
       .choices = absent_words},
      {.name = "date_format", .field = &cells.date_format,
       .help = "How dates are spelt, such as %d/%m/%Y.",
       .scope = KeyScope::cells, .otherwise = "ISO 8601"},
      {.name = "bad_rows", .field = &dialect.bad_rows,
       .help = "Whether a bad row, such as one with no label, is an error or is skipped and counted.",
       .scope = KeyScope::run, .choices = bad_row_words},
  };
}

std::vector<Key> column_keys(ColumnParameters& columns) {
  return {
      {.name = "label", .field = &columns.label,
       .help = "The column to predict. A table needs it; a LibSVM row starts with it.",
       .aliases = "target label_column"},
      {.name = "positive", .field = &columns.positive,
       .help = "Of two classes, the one whose probability is predicted.",
       .aliases = "pos_label", .otherwise = "the last in order",
       .objective = ObjectiveKind::binary},
      {.name = "weight", .field = &columns.weight,
       .help = "The column of row weights. A row of weight 0 is dropped.",
       .aliases = "weight_column"},
      {.name = "group", .field = &columns.group,
       .help = "The column that names each row's query, for ranking.",
       .aliases = "query group_column query_column group_id query_id"},
      {.name = "offset", .field = &columns.offset,
       .help = "A column added to the margin, in training and in prediction.",
       .aliases = "base_margin"},
      {.name = "exposure", .field = &columns.exposure,
       .help = "A column that multiplies the predicted mean, such as time at risk."},
      {.name = "event", .field = &columns.event,
       .help = "For survival times: 1 where the event was seen, 0 where the row is censored.",
       .objective = ObjectiveKind::cox},
      {.name = "ignore", .field = &columns.ignore,
       .help = "Columns to leave out. Their cells may hold anything.",
       .aliases = "ignore_column ignore_feature blacklist"},
      {.name = "categorical", .field = &columns.categorical,
       .help = "Columns to read as categories, whatever they hold.",
       .aliases = "categorical_feature categorical_features categorical_column cat_feature "
                  "cat_features cat_column"},
      {.name = "numeric", .field = &columns.numeric,
       .help = "Columns to read as numbers, whatever they look like."},
      {.name = "text", .field = &columns.text,
       .help = "Columns to read as free text, whose words become features.",
       .aliases = "text_features", .otherwise = "recognised from the cells, if words are derived"},
      {.name = "derive", .field = &columns.derive,
       .help = "The features that may be derived: any of calendar, words and pairs, or none.",
       .otherwise = "all under auto, and else none"},
  };
}

std::vector<Key> task_keys(TaskParameters& task) {
  return {
      {.name = "objective", .field = &task.objective,
       .help = "The loss to minimise.",
       .aliases = "loss loss_function application app objective_type", .choices = objective_choices(),
       .otherwise = "from the columns"},
      {.name = "quantiles", .field = &task.quantiles,
       .help = "The quantiles to predict, each strictly between 0 and 1.",
       .aliases = "quantile_alpha", .objective = ObjectiveKind::quantile},
      {.name = "calibrate", .field = &task.calibrate,
       .help = "Shift each quantile so that it covers its level on held-out rows.",
       .otherwise = "true under auto", .objective = ObjectiveKind::quantile},
      {.name = "huber_delta", .field = &task.huber_delta,
       .help = "The error at which the Huber loss turns from squared to absolute.",
       .range = above_zero, .objective = ObjectiveKind::huber},
      {.name = "tweedie_power", .field = &task.tweedie_power,
       .help = "The power of the mean to which the variance is proportional.",
       .aliases = "tweedie_variance_power", .range = {.least = 1, .most = 2},
       .objective = ObjectiveKind::tweedie},
      {.name = "class_weight", .field = &task.class_weight,
       .help = "The word balanced, or CLASS:WEIGHT pairs. A class that is not listed weighs 1.",
       .takes_table = true},
      {.name = "decision_threshold", .field = &task.decision_threshold,
       .help = "The probability above which a row gets the positive class, or a rule to solve on "
               "held-out rows: f1, precision:0.5 or recall:0.9.",
       .otherwise = "0.5", .objective = ObjectiveKind::binary},
      {.name = "metric", .field = &task.metric,
       .help = "The metrics to report. The first steers early stopping.",
       .aliases = "metrics metric_types eval_metric", .otherwise = "the objective's own"},
  };
}

std::vector<Key> validation_keys(ValidationParameters& validation) {
  return {
      {.name = "fold_by", .field = &validation.fold_by,
       .help = "Rows that agree in this column share every fold and hold-out. The word duplicates "
               "means equal rows, and none that rows are independent.",
       .otherwise = "found by auto"},
      {.name = "time", .field = &validation.time,
       .help = "A column of numbers or dates. The model is validated on rows that are later in it.",
       .otherwise = "found by auto"},
      {.name = "in_order", .field = &validation.in_order,
       .help = "Validate the model on rows that come later in the data.",
       .otherwise = "found by auto"},
  };
}

std::vector<Key> boosting_keys(BoostingParameters& boosting) {
  return {
      {.name = "auto", .field = &boosting.automatic,
       .help = "Choose the settings that are not given from the data, and log them.",
       .scope = KeyScope::run, .otherwise = "true unless rounds is given"},
      {.name = "effort", .field = &boosting.effort,
       .help = "How much work auto spends. It counts work, not seconds, so the model repeats.",
       .choices = effort_words},
      {.name = "time_limit", .field = &boosting.time_limit,
       .help = "The seconds after which training ends with the best model so far, or tune with the "
               "best config.",
       .scope = KeyScope::run, .range = {.above_least = true, .unit = "seconds"}, .otherwise = "no limit"},
      {.name = "work_limit", .field = &boosting.work_limit,
       .help = "Where time_limit cut a run short, as its log says, so that a config can repeat it."},
      {.name = "rounds", .field = &boosting.rounds,
       .help = "Boosting rounds. Each adds a tree for each output.",
       .aliases = "n_estimators num_round num_rounds nrounds num_boost_round num_iterations "
                  "num_iteration num_trees num_tree iterations n_iter max_iter",
       .range = {.most = most_rounds}, .otherwise = "chosen by auto; 100 if auto is false"},
      {.name = "learning_rate", .field = &boosting.learning_rate,
       .help = "The fraction of each tree's output to keep.",
       .aliases = "eta shrinkage_rate", .range = fraction},
      {.name = "early_stopping", .field = &boosting.early_stopping,
       .help = "Stop after this many rounds with no better validation score, and keep the best.",
       .aliases = "early_stopping_rounds early_stopping_round",
       .range = {.least = 1, .most = most_rounds, .zero_is_none = true}},
      {.name = "booster", .field = &boosting.booster,
       .help = "Boosted trees, or a random forest.",
       .aliases = "boosting boosting_type boost", .choices = booster_words},
      {.name = "seed", .field = &boosting.seed,
       .help = "Seeds every random draw.",
       .aliases = "random_state random_seed",
       .range = {.least = -std::numeric_limits<double>::infinity()}},
      {.name = "init_model", .field = &boosting.init_model,
       .help = "A model to add rounds to. Its schema is kept.",
       .aliases = "input_model model_input model_in xgb_model", .scope = KeyScope::path},
      {.name = "checkpoint", .field = &boosting.checkpoint,
       .help = "Where to save progress, regularly and on an interrupt.",
       .scope = KeyScope::path},
      {.name = "checkpoint_every", .field = &boosting.checkpoint_every,
       .help = "Rounds between checkpoints.",
       .scope = KeyScope::run, .range = {.least = 1, .most = most_rounds}},
      {.name = "resume", .field = &boosting.resume,
       .help = "Carry on from the checkpoint.",
       .scope = KeyScope::run},
  };
}

std::vector<Key> tree_keys(TreeParameters& tree) {
  return {
      {.name = "growth", .field = &tree.growth,
       .help = "Split level by level, or always the leaf that gains most.",
       .aliases = "grow_policy", .choices = growth_words},
      {.name = "max_depth", .field = &tree.max_depth,
       .help = "The most splits between the root and a leaf.",
       .aliases = "depth", .range = {.least = 1, .most = 64, .zero_is_none = true}},
      {.name = "max_leaves", .field = &tree.max_leaves,
       .help = "The most leaves in a tree. Implies leaf-wise growth and no depth limit, unless "
               "those are given.",
       .aliases = "num_leaves num_leaf max_leaf max_leaf_nodes",
       .range = {.least = 2, .most = 1 << 20, .zero_is_none = true}},
      {.name = "thresholds", .field = &tree.thresholds,
       .help = "Try every threshold of a column, or one at random, which gives a smoother model.",
       .choices = threshold_words},
      {.name = "class_trees", .field = &tree.class_trees,
       .help = "With more than two classes: a tree for each in a round, or one tree whose leaves "
               "have a value for each.",
       .aliases = "multi_strategy", .choices = class_tree_words},
      {.name = "max_bins", .field = &tree.max_bins,
       .help = "The most bins for a column, the one for missing values included.",
       .aliases = "max_bin", .range = {.least = 4, .most = 65535}},
      {.name = "l1", .field = &tree.l1,
       .help = "The L1 penalty on leaf values.",
       .aliases = "alpha reg_alpha lambda_l1 l1_regularization"},
      {.name = "l2", .field = &tree.l2,
       .help = "The L2 penalty on leaf values.",
       .aliases = "lambda reg_lambda lambda_l2 l2_regularization l2_leaf_reg"},
      {.name = "min_child_weight", .field = &tree.min_child_weight,
       .help = "The least sum of hessians in a leaf.",
       .aliases = "min_sum_hessian_in_leaf min_sum_hessian_per_leaf min_sum_hessian min_hessian"},
      {.name = "min_leaf_rows", .field = &tree.min_leaf_rows,
       .help = "The fewest rows in a leaf.",
       .aliases = "min_data_in_leaf min_data_per_leaf min_data min_child_samples min_samples_leaf"},
      {.name = "min_gain", .field = &tree.min_gain,
       .help = "The gain that a split must exceed.",
       .aliases = "gamma min_split_loss min_gain_to_split min_split_gain"},
      {.name = "max_step", .field = &tree.max_step,
       .help = "The largest size of a leaf value, before the learning rate.",
       .aliases = "max_delta_step max_leaf_output max_tree_output",
       .range = {.above_least = true, .zero_is_none = true}},
      {.name = "monotone", .field = &tree.monotone,
       .help = "Columns that the prediction may only rise (1) or fall (-1) with: age:1,price:-1.",
       .aliases = "monotone_constraints monotone_constraint monotonic_cst", .takes_table = true},
      {.name = "interactions", .field = &tree.interactions,
       .help = "Groups of columns. A path from root to leaf stays within one: 'age,sex;city,rent'.",
       .aliases = "interaction_constraints"},
      {.name = "categories", .field = &tree.categories,
       .help = "Split categories by sets, or by their target encodings.",
       .choices = category_words},
      {.name = "no_split", .field = &tree.no_split,
       .help = "Columns that no tree splits on. The features that are derived from them stay."},
  };
}

std::vector<Key> sampling_keys(SamplingParameters& sampling) {
  return {
      {.name = "subsample", .field = &sampling.subsample,
       .help = "The fraction of rows drawn for each round.",
       .aliases = "bagging_fraction sub_row", .range = fraction},
      {.name = "subsample_every", .field = &sampling.subsample_every,
       .help = "The rounds that one draw of rows serves.",
       .range = {.least = 1, .most = most_rounds}},
      {.name = "row_turns", .field = &sampling.row_turns,
       .help = "Deal the rows into this many parts, which rounds take in turn. subsample is then a "
               "fraction of the part. It saves work on a large table.",
       .range = {.least = 1, .most = 64}},
      {.name = "refit_leaves", .field = &sampling.refit_leaves,
       .help = "Once the drawn rows have chosen a tree's splits, take its leaves' values from all "
               "the round's rows."},
      {.name = "sampling", .field = &sampling.sampling,
       .help = "Draw rows evenly, or favour those with large gradients (MVS).",
       .aliases = "sampling_method", .choices = sampling_words},
      {.name = "colsample_tree", .field = &sampling.colsample_tree,
       .help = "The fraction of columns drawn for each tree.",
       .aliases = "colsample_bytree feature_fraction sub_feature", .range = fraction},
      {.name = "colsample_level", .field = &sampling.colsample_level,
       .help = "The fraction of the tree's columns drawn for each level.",
       .aliases = "colsample_bylevel", .range = fraction},
      {.name = "colsample_node", .field = &sampling.colsample_node,
       .help = "The fraction of the level's columns drawn for each node.",
       .aliases = "colsample_bynode feature_fraction_bynode", .range = fraction},
  };
}

std::vector<Key> machine_keys(MachineParameters& machine) {
  return {
      {.name = "device", .field = &machine.device,
       .help = "Where to train: cpu, cuda or cuda:N. CUDA gives the CPU's model in emulation, and "
               "has not yet run on hardware.",
       .aliases = "device_type", .scope = KeyScope::run, .choices = device_words},
      {.name = "threads", .field = &machine.threads,
       .help = "Threads to use, or 0 for every usable core. The result is the same for any number.",
       .aliases = "nthread nthreads n_jobs num_thread num_threads thread_count",
       .scope = KeyScope::run,
       .range = {.least = 1, .most = 1024, .zero_is_none = true}},
      {.name = "memory_limit", .field = &machine.memory_limit,
       .help = "The most memory for training, such as 8GB. Rows that do not fit are kept in temp_dir.",
       .scope = KeyScope::run, .otherwise = "no limit"},
      {.name = "temp_dir", .field = &machine.temp_dir,
       .help = "Where to keep the rows beyond memory_limit, piped training data, and piped Parquet.",
       .scope = KeyScope::path, .otherwise = "the system's"},
  };
}
// clang-format on

}  // namespace

std::vector<Key> keys_of(Parameters& parameters) {
  std::vector<Key> keys;
  const auto add = [&](std::string_view group, const std::vector<Key>& members) {
    for (const Key& key : members) keys.emplace_back(key).group = group;
  };
  add("Files", file_keys(parameters));
  add("Columns", column_keys(parameters.columns));
  add("Task", task_keys(parameters.task));
  add("Validation", validation_keys(parameters.validation));
  add("Boosting", boosting_keys(parameters.boosting));
  add("Trees", tree_keys(parameters.tree));
  add("Sampling", sampling_keys(parameters.sampling));
  add("Machine", machine_keys(parameters.machine));
  return keys;
}

}  // namespace boostbin
