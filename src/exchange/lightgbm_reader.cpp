#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "exchange/formats.hpp"
#include "exchange/json.hpp"
#include "exchange/lightgbm_sections.hpp"
#include "exchange/limits.hpp"
#include "exchange/objectives.hpp"
#include "exchange/thresholds.hpp"
#include "text/cells.hpp"
#include "text/limits.hpp"
#include "text/names.hpp"
#include "text/numbers.hpp"

namespace boostbin {
namespace {

class LightgbmReader {
 public:
  explicit LightgbmReader(std::string_view text) : file_(lightgbm_sections(text)) {}

  ForeignModel read() && {
    read_task();
    read_columns();
    for (const LightgbmSection& section : file_.trees) {
      foreign_.trees.push_back(within(fmt::format("tree {}", foreign_.trees.size()),
                                      [&] { return read_tree(section); }));
    }
    if (file_.trailer.has(code_table_key)) foreign_.code_table = file_.trailer.text(code_table_key);
    check_old_forest();
    return std::move(foreign_);
  }

 private:
  void read_task() {
    const LightgbmSection& header = file_.header;
    Model& model = foreign_.model;
    auto words = pieces_of(header.has("objective") ? header.text("objective") : "", ' ');
    if (words.empty()) words = {"custom"};
    const ForeignObjective& objective = imported_objective(Tool::lightgbm, words.front());
    model.objective = objective.ours;
    for (const std::string_view word : words) {
      if (word == "sqrt") {
        throw DataError("reg_sqrt cannot be imported", "no objective of boostbin squares a margin");
      }
      if (word.starts_with("sigmoid:"))
        scale_ = parse_number(word.substr(8)).value_or(std::nan(""));
    }

    const bool is_multiclass = model.task().kind == TaskKind::multiclass;
    const size_t outputs = header.whole("num_tree_per_iteration", 1, max_label_classes);
    if (is_multiclass != (outputs > 1)) {
      throw DataError(fmt::format("the objective {} cannot be imported with {} outputs",
                                  shown(words.front()), outputs));
    }
    if (file_.trees.size() % outputs != 0) throw DataError("the last round is incomplete");
    if (header.has("tree_sizes") &&
        pieces_of(header.text("tree_sizes"), ' ').size() != file_.trees.size()) {
      throw DataError("tree_sizes does not match the number of trees");
    }
    model.intercepts.resize(outputs);
    const size_t rounds = file_.trees.size() / outputs;
    foreign_.is_forest = header.has("average_output");
    if (foreign_.is_forest) scale_ /= rounds;

    const std::string_view key = objective.key;
    constexpr double usual_alpha = 0.9;
    foreign_.loss_parameter =
        file_.trailer.has(key) ? parse_number(file_.trailer.text(key)) : usual_alpha;
  }

  void read_columns() {
    const size_t count = file_.header.whole("max_feature_idx", 0, max_exchanged_columns - 1) + 1;
    const auto names = file_.header.words("feature_names", count);
    const auto infos = file_.header.words("feature_infos", count);
    for (size_t index = 0; index < count; ++index) {
      const bool is_unnamed = names[index] == fmt::format("Column_{}", index);
      ForeignColumn& column = foreign_.columns.emplace_back();
      column.name = is_unnamed ? fmt::format("f{}", index) : names[index];
      read_values(infos[index], column);
    }
    const LightgbmSection& trailer = file_.trailer;
    // A constant categorical column shows only here.
    if (trailer.has("categorical_feature")) {
      for (const std::string_view word : pieces_of(trailer.text("categorical_feature"), ',')) {
        const double index = parse_number(word).value_or(-1);
        if (index >= 0 && index < count) {
          foreign_.columns[static_cast<size_t>(index)].is_categorical = true;
        }
      }
    }
    if (!trailer.has("pandas_categorical")) return;
    const JsonValue lists =
        JsonValue::parse(trailer.text("pandas_categorical"), "pandas_categorical");
    if (!lists.is_list()) return;
    for (const JsonValue& list : lists.items())
      foreign_.category_lists.push_back(category_list(list));
  }

  /// `info` is `none`, a range such as `[0:9]`, or codes such as `-1:0:2`.
  static void read_values(std::string_view info, ForeignColumn& column) {
    column.is_constant = info == "none";
    if (column.is_constant) return;
    const auto number = [](std::string_view word) {
      return parse_number(word).value_or(std::nan(""));
    };
    if (info.starts_with('[')) {
      const auto ends = pieces_of(info.substr(1, info.size() - 2), ':');
      if (ends.size() != 2) throw DataError(fmt::format("feature_infos holds {}", shown(info)));
      column.least = number(ends[0]);
      column.most = number(ends[1]);
      column.may_hold_codes = column.least >= 0 && column.least <= column.most &&
                              column.least == std::floor(column.least) &&
                              column.most == std::floor(column.most);
      return;
    }
    column.is_categorical = true;
    for (const std::string_view word : pieces_of(info, ':')) {
      const int64_t code = checked_whole("feature_infos", number(word), -1, max_imported_index);
      if (code >= 0) column.seen_codes.push_back(code);
      column.most = std::max(column.most, static_cast<double>(code));
    }
  }

  [[nodiscard]] ForeignTree read_tree(const LightgbmSection& section) {
    if (section.has("is_linear") && section.whole("is_linear", 0, 1) == 1) {
      throw DataError("linear trees cannot be imported", "boostbin's leaves are constants");
    }
    const int64_t leaves = section.whole("num_leaves", 1, max_imported_index);
    const std::vector<double> values = section.numbers("leaf_value", leaves);
    if (leaves == 1) return {{.node = {.value = values[0] * scale_, .cover = 1}}};

    // The splits come first, and then the leaves. Covers are counts, as in LightGBM's SHAP values.
    ForeignTree tree = read_splits(section, leaves - 1);
    const std::vector<double> counts = section.numbers("leaf_count", leaves);
    for (int64_t leaf = 0; leaf < leaves; ++leaf) {
      tree.push_back({.node = {.value = values[leaf] * scale_, .cover = counts[leaf]}});
    }
    return tree;
  }

  [[nodiscard]] ForeignTree read_splits(const LightgbmSection& section, int64_t count) {
    const auto lefts = section.wholes("left_child", count, ~count, count - 1);
    const auto rights = section.wholes("right_child", count, ~count, count - 1);
    const auto features = section.wholes("split_feature", count, 0, foreign_.columns.size() - 1);
    const auto types = section.wholes("decision_type", count, 0, lightgbm_nan_is_missing | 3);
    const auto thresholds = section.numbers("threshold", count);
    const auto gains = section.numbers("split_gain", count);
    const auto covers = section.numbers("internal_count", count);
    std::vector<std::optional<std::vector<uint32_t>>> sets = read_sets(section);
    const auto place_of = [&](int64_t child) { return child < 0 ? count + ~child : child; };

    ForeignTree tree(count);
    for (int64_t index = 0; index < count; ++index) {
      ForeignNode& split = tree[index];
      split.is_leaf = false;
      split.left = place_of(lefts[index]);
      split.right = place_of(rights[index]);
      split.node.feature = features[index];
      split.node.gain = gains[index];
      split.node.cover = covers[index];
      if ((types[index] & lightgbm_tests_set) == 0) {
        set_threshold(thresholds[index], types[index], split.node);
        split.float64_threshold = thresholds[index];
        continue;
      }
      auto& set = sets[checked_whole("threshold", thresholds[index], 0, std::ssize(sets) - 1)];
      if (!set) throw DataError("two splits share a set of categories");
      split.codes = std::exchange(set, std::nullopt);
    }
    return tree;
  }

  static std::vector<std::optional<std::vector<uint32_t>>> read_sets(
      const LightgbmSection& section) {
    const int64_t count = section.whole("num_cat", 0, max_imported_index);
    if (count == 0) return {};
    const auto ends = section.wholes("cat_boundaries", count + 1, 0, max_imported_index / 32);
    if (!std::ranges::is_sorted(ends)) throw DataError("cat_boundaries does not rise");
    const auto words = section.wholes("cat_threshold", ends.back(), 0, UINT32_MAX);
    std::vector<std::optional<std::vector<uint32_t>>> sets;
    for (int64_t set = 0; set < count; ++set) {
      std::vector<uint32_t>& codes = sets.emplace_back().emplace();
      const BitField bits(
          std::vector<uint32_t>(words.begin() + ends[set], words.begin() + ends[set + 1]));
      bits.for_each([&](uint32_t code) { codes.push_back(code); });
    }
    return sets;
  }

  void set_threshold(double threshold, int64_t type, Node& node) {
    node.threshold = threshold_from_lightgbm(threshold);
    // Between whole numbers, a threshold is whole or a half.
    if (std::abs((2 * threshold) - std::round(2 * threshold)) > 1e-6) {
      foreign_.columns[node.feature].may_hold_codes = false;
    }
    const bool zero_goes_left = threshold >= 0;
    const bool has_missing = (type & (lightgbm_zero_is_missing | lightgbm_nan_is_missing)) != 0;
    node.missing_goes_left = has_missing ? (type & lightgbm_missing_go_left) != 0 : zero_goes_left;
    if ((type & lightgbm_zero_is_missing) != 0 && node.missing_goes_left != zero_goes_left) {
      throw DataError(fmt::format("column {}: zero_as_missing cannot be imported",
                                  shown(foreign_.columns[node.feature].name)),
                      "train with NaN for the missing values");
    }
  }

  /// Up to 2.2.1, a forest's leaves hold predictions and not margins, and the file does not say so.
  /// Only a negative leaf shows that it is a later one.
  void check_old_forest() const {
    const LightgbmSection& header = file_.header;
    if (!foreign_.is_forest || foreign_.model.task().link == Link::identity ||
        foreign_.model.task().link == Link::sorted || !header.has("version") ||
        header.text("version") != "v2") {
      return;
    }
    for (const ForeignTree& tree : foreign_.trees) {
      if (std::ranges::any_of(tree, [](const auto& node) { return node.node.value < 0; })) return;
    }
    throw DataError("this forest may be from LightGBM 2.2.1 or earlier, which averaged predictions",
                    "boostbin averages margins, as later releases do; train the forest again");
  }

  LightgbmSections file_;
  ForeignModel foreign_;
  /// What every leaf is multiplied by.
  double scale_ = 1;
};

}  // namespace

ForeignModel read_lightgbm(std::string_view text) { return LightgbmReader(text).read(); }

}  // namespace boostbin
