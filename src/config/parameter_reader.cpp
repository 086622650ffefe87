#include "config/parameter_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "boostbin/error.hpp"
#include "config/values.hpp"
#include "storage/whole_file.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

std::string resolved_path(const std::string& path, const std::filesystem::path& folder) {
  if (path.empty() || path == "-") return path;
  const char* const home = std::getenv("HOME");
  if (path.starts_with("~/") && home != nullptr) return home + path.substr(1);
  return folder / path;
}

/// `value` with each of its paths made relative to the working folder.
TypedValue resolved_paths(const Key& key, TypedValue value, const std::filesystem::path& folder) {
  if (!value.is_list) {
    // The commas in the name of a file that exists do not make a list.
    std::error_code error;
    const bool one_path =
        !key.holds<Names>() || std::filesystem::exists(resolved_path(value.text, folder), error);
    const Names paths = one_path ? Names{value.text} : split_list(value.text);
    value = {.is_list = true};
    for (const std::string& path : paths) value.items.push_back({path});
  }
  for (TypedValue& item : value.items) {
    if (item.is_list) throw UsageError("it takes paths, not lists of them");
    item.text = resolved_path(item.text, folder);
  }
  return value;
}

void assign_at(const std::string& where, const Key& key, const TypedValue& value,
               const std::filesystem::path& folder, bool extend) {
  try {
    assign_value(key, key.scope == KeyScope::path ? resolved_paths(key, value, folder) : value,
                 extend);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", where, error.what()), error.remedy());
  }
}

std::string remedy_for_unknown(std::string_view word, const std::vector<Key>& keys) {
  if (const auto advice = advice_on_foreign_key(word); !advice.empty()) return std::string(advice);
  const std::string_view nearest = nearest_name(word, keys);
  return nearest.empty() ? "'boostbin train --help' lists the keys"
                         : fmt::format("did you mean '{}'?", nearest);
}

}  // namespace

std::string flag_of(std::string_view name) {
  std::string flag = "--" + std::string(name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string_view advice_on_foreign_key(std::string_view word) {
  struct Foreign {
    std::string_view names;
    std::string_view advice;
  };
  constexpr std::array<Foreign, 6> foreign_keys{{
      {"tree_method", "leave it out: trees are always grown from histograms"},
      {"num_class num_classes", "leave it out: the classes are counted from the label"},
      {"scale_pos_weight is_unbalance", "set class_weight to CLASS:WEIGHT, or to balanced"},
      {"bagging_freq subsample_freq", "leave it out: rows are drawn afresh in each round"},
      {"verbosity silent", "pass --quiet or --verbose on the command line"},
      {"enable_categorical", "leave it out: text columns are always categories"},
  }};
  for (const auto& [names, advice] : foreign_keys) {
    if (is_spelling_of(word, "", names)) return advice;
  }
  return {};
}

void ParameterReader::read_file(const std::string& path) {
  std::string text;
  try {
    WholeFile(path).read_up_to(most_config_bytes + 1, text);
  } catch (const DataError& error) {
    throw UsageError(error.what(), "name a TOML config, or give the keys as flags");
  }
  std::error_code error;
  // A pipe, such as /dev/fd/63, has no folder that its paths could be meant for.
  const bool has_folder =
      path != "-" && !path.starts_with("/dev/std") && std::filesystem::is_regular_file(path, error);
  const std::string origin = path == "-" ? "standard input" : path;
  if (text.empty()) {
    throw UsageError(origin + ": the config is empty",
                     "check the command that wrote it, or leave it out and give the keys as flags");
  }
  read_text(text, origin, has_folder ? std::filesystem::path(path).parent_path() : "");
}

void ParameterReader::read_text(std::string_view text, const std::string& origin,
                                const std::filesystem::path& folder) {
  read_entries(parse_config(text, origin), origin, folder);
}

void ParameterReader::read_entries(const std::vector<ConfigEntry>& entries,
                                   const std::string& origin, const std::filesystem::path& folder) {
  for (const ConfigEntry& entry : entries) {
    const Key* const key = find_spelling(entry.name, keys_);
    if (entry.is_section && (key == nullptr || !key->takes_table)) {
      read_entries(entry.section, origin, folder);
      continue;
    }
    const std::string where = fmt::format("{}:{}", origin, entry.line);
    if (key == nullptr) {
      throw UsageError(fmt::format("{}: unknown key '{}'", where, entry.name),
                       remedy_for_unknown(entry.name, keys_));
    }
    const auto [earlier, is_new] = sources_.try_emplace(key->name, Source{entry.name, entry.line});
    if (is_new) {
      assign_at(fmt::format("{}: key '{}'", where, entry.name), *key, entry.value, folder, false);
    } else if (earlier->second.line != 0) {
      throw UsageError(fmt::format("{}: '{}' and '{}' on line {} both set {}", where, entry.name,
                                   earlier->second.spelling, earlier->second.line, key->name),
                       "keep one of them");
    }
  }
}

void ParameterReader::read_flag(std::string_view spelling, const std::string& text) {
  const Key* const key = find_spelling(spelling, keys_);
  if (key == nullptr) {
    throw UsageError(fmt::format("unknown key '{}'", spelling),
                     remedy_for_unknown(spelling, keys_));
  }
  const bool repeated = sources_.contains(key->name) && sources_[key->name].line == 0;
  sources_[key->name] = {std::string(spelling)};
  assign_at(flag_of(spelling), *key, {text}, {}, repeated);
}

const Parameters& ParameterReader::parameters() const {
  const ObjectiveKind objective = *parameters_.task.objective;
  const auto penalty = sources_.find("l1");
  if (penalty != sources_.end() && plain_word(penalty->second.spelling) == "alpha" &&
      (objective == ObjectiveKind::quantile || objective == ObjectiveKind::huber)) {
    throw UsageError("'alpha' is XGBoost's L1 penalty, but in LightGBM it shapes this objective",
                     "write l1, quantiles or huber_delta instead");
  }
  return parameters_;
}

}  // namespace boostbin
