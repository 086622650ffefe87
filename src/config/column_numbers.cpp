#include "config/column_numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "boostbin/error.hpp"
#include "runtime/log.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

/// The columns that a key's numbers count.
class ColumnCount {
 public:
  explicit ColumnCount(Names names) : names_(std::move(names)), is_libsvm_(names_.empty()) {}

  [[nodiscard]] const Names& names() const { return names_; }
  [[nodiscard]] bool is_libsvm() const { return is_libsvm_; }

  void skip(const std::string& name) {
    if (name.empty()) return;
    if (const auto place = find_name(names_, name)) names_.erase(names_.begin() + *place);
  }

  [[nodiscard]] std::string name(const Mention& mention, int64_t number) const {
    if (is_libsvm_ && number >= 0) return fmt::format("f{}", number);
    if (number >= 0 && number < std::ssize(names_)) return names_[number];
    throw UsageError(fmt::format("{}: there is no column number {}", mention.place, number),
                     remedy());
  }

  [[nodiscard]] std::string remedy() const {
    if (is_libsvm_) return "the numbers are LibSVM's indices";
    return fmt::format("the numbers count {} columns from 0: {}; or else give names", names_.size(),
                       list_names(names_));
  }

 private:
  Names names_;
  bool is_libsvm_;
};

const Mention* numbered_mention(const Wording& wording, std::string_view key) {
  const Mention* const mention = wording.find(key);
  return mention == nullptr || mention->numbers.empty() ? nullptr : mention;
}

/// Adds the names of a list's numbers to `names`, and logs them, since counting is easily got
/// wrong.
void add_named(const Mention* mention, const ColumnCount& count, Setting<Names>& names) {
  if (mention == nullptr) return;
  Names all = *names;
  for (const auto& group : mention->numbers) {
    for (const int64_t number : group) all.push_back(count.name(*mention, number));
  }
  log::info("{} means {}", mention->spelling, list_names(all));
  names = std::move(all);
}

void set_named(const Mention* mention, const ColumnCount& count, Setting<std::string>& name) {
  if (mention == nullptr) return;
  Setting<Names> names;
  add_named(mention, count, names);
  if (names->size() != 1) throw UsageError(mention->place + ": it takes one column, not a list");
  name = names->front();
}

void name_label(const Mention* mention, const ColumnCount& count, Setting<std::string>& label) {
  if (count.is_libsvm()) {
    if (mention == nullptr || mention->numbers == NumberGroups{{0}}) return;
    throw UsageError(mention->place + ": a LibSVM row starts with its label", "leave it out");
  }
  const Mention first{.spelling = "LightGBM's default label", .numbers = {{0}}};
  set_named(mention == nullptr ? &first : mention, count, label);
}

void name_directions(const Mention& mention, const ColumnCount& count, TreeParameters& tree) {
  const std::vector<int64_t>& all = mention.numbers.front();
  if (mention.numbers.size() > 1 || (!count.is_libsvm() && all.size() != count.names().size())) {
    throw UsageError(mention.place + ": it needs one direction for each column",
                     count.remedy() + ", as in age:1,price:-1");
  }
  auto directions = *tree.monotone;
  Names pairs;
  for (int64_t number = 0; number < std::ssize(all); ++number) {
    if (all[number] < -1 || all[number] > 1) {
      throw UsageError(fmt::format("{}: {} is not 1, -1 or 0", mention.place, all[number]));
    }
    if (all[number] == 0) continue;
    directions[count.name(mention, number)] = static_cast<int>(all[number]);
    pairs.push_back(fmt::format("{}:{}", count.name(mention, number), all[number]));
  }
  if (!pairs.empty()) log::info("{} means {}", mention.spelling, list_names(pairs));
  tree.monotone = std::move(directions);
}

void name_groups(const Mention& mention, const ColumnCount& count, TreeParameters& tree) {
  std::vector<Names> groups = *tree.interactions;
  for (const auto& numbers : mention.numbers) {
    Names& names = groups.emplace_back();
    for (const int64_t number : numbers) names.push_back(count.name(mention, number));
    log::info("{} groups {}", mention.spelling, list_names(names));
  }
  tree.interactions = std::move(groups);
}

/// LightGBM never splits on a column that is in no group, where we and XGBoost split on it alone.
void ignore_ungrouped(const Mention& mention, ColumnCount features, Parameters& parameters) {
  if (features.is_libsvm()) {
    throw UsageError(mention.place + ": LightGBM would leave out the features that are in no group",
                     "list those in ignore, and name the groups in interactions: 'f0,f1;f2'");
  }
  for (const Names& group : *parameters.tree.interactions) {
    for (const std::string& name : group) features.skip(name);
  }
  if (features.names().empty()) return;
  log::info("as in LightGBM, columns in no group are ignored: {}", list_names(features.names()));
  Names ignored = *parameters.columns.ignore;
  ignored.insert(ignored.end(), features.names().begin(), features.names().end());
  parameters.columns.ignore = std::move(ignored);
}

}  // namespace

NumberGroups number_groups(std::string_view text) {
  NumberGroups groups(1);
  while (!text.empty()) {
    const size_t end = std::min(text.size(), text.find_first_of(",;()[]"));
    if (const std::string_view word = without_blanks(text.substr(0, end)); !word.empty()) {
      const auto number = parse_whole(word);
      if (!number || word.find_first_not_of("+-0123456789") != std::string_view::npos) return {};
      groups.back().push_back(*number);
    }
    if (end == text.size()) break;
    if (text[end] != ',' && !groups.back().empty()) groups.emplace_back();
    text.remove_prefix(end + 1);
  }
  if (groups.back().empty()) groups.pop_back();
  return groups;
}

void name_numbered_columns(const Wording& wording, const ColumnLister& list_columns,
                           Parameters& parameters) {
  ColumnParameters& columns = parameters.columns;
  const auto numbered = [&](std::string_view key) { return numbered_mention(wording, key); };
  const bool numbers_label =
      numbered("label") != nullptr || (wording.has_lightgbm_config && !columns.label.given());
  const auto has_numbers = [](const auto& entry) { return !entry.second.numbers.empty(); };
  if (!numbers_label && std::ranges::none_of(wording.mentions, has_numbers)) return;
  if (!list_columns) throw UsageError("columns cannot be given by number here", "name them");

  Parameters reading = parameters;
  // As in LightGBM. With no name for the label, there is nothing to know a header by.
  if (numbers_label && !reading.dialect.header.given()) reading.dialect.header = false;
  ColumnCount inputs(list_columns(reading));
  if (numbers_label) name_label(numbered("label"), inputs, columns.label);
  if (!inputs.is_libsvm() && !find_name(inputs.names(), *columns.label)) {
    throw UsageError(fmt::format("label: there is no column '{}' to count from", *columns.label),
                     "name one of " + list_names(inputs.names()));
  }
  inputs.skip(*columns.label);
  set_named(numbered("weight"), inputs, columns.weight);
  set_named(numbered("group"), inputs, columns.group);
  add_named(numbered("ignore"), inputs, columns.ignore);

  ColumnCount features = inputs;
  for (const auto* role :
       {&columns.weight, &columns.group, &columns.offset, &columns.exposure, &columns.event}) {
    features.skip(**role);
  }
  for (const std::string& name : *columns.ignore) features.skip(name);
  // LightGBM's command line counts all but the label. Elsewhere the numbers are a matrix's.
  const auto count_for = [&](const Mention& mention) -> const ColumnCount& {
    return mention.in_lightgbm_config ? inputs : features;
  };
  if (const Mention* const mention = numbered("categorical")) {
    add_named(mention, count_for(*mention), columns.categorical);
  }
  if (const Mention* const mention = numbered("monotone")) {
    name_directions(*mention, count_for(*mention), parameters.tree);
  }
  if (const Mention* const mention = numbered("interactions")) {
    name_groups(*mention, count_for(*mention), parameters.tree);
    if (mention->in_lightgbm_config) ignore_ungrouped(*mention, features, parameters);
  }
}

}  // namespace boostbin
