#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace boostbin {

/// A value that remembers whether the user gave it, so that automatic choices leave it alone.
template <typename T>
class Setting {
 public:
  Setting() = default;
  explicit Setting(T fallback) : value_(std::move(fallback)) {}

  Setting& operator=(T value) {
    value_ = std::move(value);
    given_ = true;
    return *this;
  }
  /// Takes `value` unless the user gave one.
  void suggest(T value) {
    if (!given_) value_ = std::move(value);
  }

  [[nodiscard]] bool given() const { return given_; }
  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }

 private:
  T value_{};
  bool given_ = false;
};

using Names = std::vector<std::string>;

enum class FileFormat : uint8_t { csv, libsvm, parquet, jsonl };
enum class Absent : uint8_t { zero, missing };
enum class BadRows : uint8_t { error, skip };
enum class Booster : uint8_t { gbdt, forest };
enum class Growth : uint8_t { depth, leaf };
enum class Thresholds : uint8_t { best, random };
enum class Effort : uint8_t { fast, standard, best };
enum class ClassTrees : uint8_t { separate, shared };
enum class Categories : uint8_t { split, target };
enum class Sampling : uint8_t { uniform, gradient };
/// Files store these numbers, so a new objective goes last.
enum class ObjectiveKind : uint8_t {
  squared,
  absolute,
  huber,
  quantile,
  poisson,
  gamma,
  tweedie,
  binary,
  multiclass,
  lambdarank,
  cox,
};
constexpr ObjectiveKind last_objective = ObjectiveKind::cox;

/// How a file is laid out. What is not given is settled from the file.
struct DialectParameters {
  Setting<FileFormat> format;
  Setting<std::string> delimiter;
  Setting<std::string> decimal;
  Setting<std::string> thousands;
  Setting<bool> header;
  Setting<int> skip_rows;
  Setting<std::string> comment;
  Setting<BadRows> bad_rows;
  Setting<std::string> encoding{"utf-8"};
  Setting<std::string> quote{"\""};
};

/// What a cell means. A model keeps these.
struct CellParameters {
  Setting<Names> missing{{"", "NA", "N/A", "NaN", "null", "?"}};
  Setting<Absent> absent;
  Setting<std::string> date_format;
};

/// The role of each column.
struct ColumnParameters {
  Setting<std::string> label;
  Setting<std::string> positive;
  Setting<std::string> weight;
  Setting<std::string> group;
  Setting<std::string> offset;
  Setting<std::string> exposure;
  Setting<std::string> event;
  Setting<Names> ignore;
  Setting<Names> categorical;
  Setting<Names> numeric;
  Setting<Names> text;
  Setting<Names> derive;
};

struct TaskParameters {
  Setting<ObjectiveKind> objective;
  Setting<std::vector<double>> quantiles{{0.5}};
  Setting<bool> calibrate;
  Setting<double> huber_delta{1};
  Setting<double> tweedie_power{1.5};
  Setting<Names> class_weight;
  Setting<Names> metric;
  Setting<std::string> decision_threshold;
};

/// How the model will be used, and so how rows are set aside to judge it. At most one is set.
struct ValidationParameters {
  Setting<std::string> fold_by;
  Setting<std::string> time;
  Setting<bool> in_order;
};

struct BoostingParameters {
  Setting<bool> automatic;
  Setting<int> rounds{100};
  Setting<double> learning_rate{0.1};
  Setting<int> early_stopping;
  Setting<Booster> booster;
  Setting<int64_t> seed;
  Setting<std::string> init_model;
  Setting<std::string> checkpoint;
  Setting<int> checkpoint_every{50};
  Setting<bool> resume;
  Setting<Effort> effort{Effort::standard};
  Setting<double> time_limit;
  Setting<Names> work_limit;
};

struct TreeParameters {
  Setting<Growth> growth;
  Setting<int> max_depth{6};
  Setting<int> max_leaves;
  Setting<int> max_bins{256};
  Setting<double> l1;
  Setting<double> l2{1};
  Setting<double> min_child_weight{1};
  Setting<int> min_leaf_rows{1};
  Setting<double> min_gain;
  Setting<double> max_step;
  Setting<std::map<std::string, int>> monotone;
  Setting<std::vector<Names>> interactions;
  Setting<Categories> categories;
  Setting<Names> no_split;
  Setting<Thresholds> thresholds;
  Setting<ClassTrees> class_trees;
};

struct SamplingParameters {
  Setting<double> subsample{1};
  Setting<Sampling> sampling;
  Setting<double> colsample_tree{1};
  Setting<double> colsample_level{1};
  Setting<double> colsample_node{1};
  Setting<int> subsample_every{1};
  Setting<int> row_turns{1};
  Setting<bool> refit_leaves;
};

struct MachineParameters {
  Setting<std::string> device{"cpu"};
  Setting<int> threads;
  Setting<std::string> temp_dir;
  Setting<std::string> memory_limit;
};

/// Every key of a config.
struct Parameters {
  Setting<Names> data;
  Setting<Names> valid;
  Setting<std::string> model{"model.bin"};
  DialectParameters dialect;
  CellParameters cells;
  ColumnParameters columns;
  TaskParameters task;
  BoostingParameters boosting;
  TreeParameters tree;
  SamplingParameters sampling;
  MachineParameters machine;
  ValidationParameters validation;
};

}  // namespace boostbin
