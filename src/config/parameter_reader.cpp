#include "config/parameter_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "boostbin/error.hpp"
#include "config/column_numbers.hpp"
#include "config/foreign_keys.hpp"
#include "config/translation.hpp"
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
TypedValue resolved_paths(const std::string& place, const Key& key, TypedValue value,
                          const std::filesystem::path& folder) {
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
    if (item.is_list) throw UsageError(place + ": it takes paths, not lists of them");
    item.text = resolved_path(item.text, folder);
  }
  return value;
}

/// `value` on one line, with brackets around lists.
std::string flat_text(const TypedValue& value) {
  if (!value.is_list) return value.name ? *value.name + ':' + value.text : value.text;
  Names items;
  for (const TypedValue& item : value.items) items.push_back(flat_text(item));
  return '[' + joined(items, ",") + ']';
}

/// Whether a value is as other tools give columns: their numbers, or else `name:` and their names.
bool takes_numbers(const Key& key, const Mention& mention) {
  return is_spelling_of(key.name, "label", "weight group ignore categorical interactions") &&
         !mention.is_spelt("target") && (mention.in_lightgbm_config || !mention.is_spelt(key.name));
}

/// Whether these entries were written for LightGBM's command line.
bool is_lightgbm_config(const std::vector<ConfigEntry>& entries, const std::string& origin,
                        const std::vector<Key>& keys) {
  return std::ranges::any_of(entries, [&](const ConfigEntry& entry) {
    const Key* const key = find_spelling(entry.name, keys);
    const bool is_ours = key != nullptr && is_spelling_of(entry.name, key->name, "");
    return !entry.is_section && (entry.name == "task" || (origin.ends_with(".conf") && !is_ours));
  });
}

/// LightGBM takes paths from the working folder, so its config's own serves only if that fails.
bool finds_data_here(const std::vector<ConfigEntry>& entries, const std::vector<Key>& keys) {
  return std::ranges::all_of(entries, [&](const ConfigEntry& entry) {
    const Key* const key = find_spelling(entry.name, keys);
    std::error_code error;
    return key == nullptr || key->name != "data" ||
           std::filesystem::exists(entry.value.text, error);
  });
}

std::string remedy_for_unknown(std::string_view word, const std::vector<Key>& keys) {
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
  const std::vector<ConfigEntry> entries = parse_config(text, origin);
  wording_.has_lightgbm_config = is_lightgbm_config(entries, origin, keys_);
  const bool stays_here = wording_.has_lightgbm_config && finds_data_here(entries, keys_);
  read_entries(entries, origin, stays_here ? "" : folder);
}

void ParameterReader::read_entries(const std::vector<ConfigEntry>& entries,
                                   const std::string& origin, const std::filesystem::path& folder) {
  for (const ConfigEntry& entry : entries) {
    const Key* const key = find_spelling(entry.name, keys_);
    if (entry.is_section && (key == nullptr || !key->takes_table)) {
      read_entries(entry.section, origin, folder);
      continue;
    }
    const std::string line = fmt::format("{}:{}", origin, entry.line);
    Mention mention{entry.name, fmt::format("{}: key '{}'", line, entry.name), entry.line,
                    wording_.has_lightgbm_config};
    const std::string_view name = first_name(mention, line + ": ");
    const Mention* const earlier = wording_.find(name);
    if (earlier == nullptr) {
      take(name, std::move(mention), entry.value, folder);
    } else if (earlier->line != 0) {
      throw UsageError(fmt::format("{}: '{}' and '{}' on line {} both set {}", line, entry.name,
                                   earlier->spelling, earlier->line, name),
                       "keep one of them");
    }
  }
}

void ParameterReader::read_flag(std::string_view spelling, const std::string& text) {
  Mention mention{std::string(spelling), flag_of(spelling)};
  const std::string_view name = first_name(mention, "");
  take(name, std::move(mention), {text}, {});
}

Parameters ParameterReader::parameters(const ColumnLister& list_columns) const {
  Parameters parameters = parameters_;
  translate(wording_, parameters);
  name_numbered_columns(wording_, list_columns, parameters);
  return parameters;
}

std::string_view ParameterReader::first_name(const Mention& mention,
                                             const std::string& before_error) const {
  if (mention.in_lightgbm_config && mention.is_spelt("alpha")) return "alpha";
  if (const Key* const key = find_spelling(mention.spelling, keys_)) return key->name;
  if (const ForeignKey* const key = find_spelling(mention.spelling, foreign_keys()))
    return key->name;
  throw UsageError(fmt::format("{}unknown key '{}'", before_error, mention.spelling),
                   remedy_for_unknown(mention.spelling, keys_));
}

void ParameterReader::take(std::string_view name, Mention mention, TypedValue value,
                           const std::filesystem::path& folder) {
  const auto key = std::ranges::find(keys_, name, &Key::name);
  mention.text = flat_text(value);
  const Mention* const earlier = wording_.find(name);
  const bool repeats = earlier != nullptr && earlier->line == 0;
  if (key != keys_.end()) {
    const bool is_foreign_column = takes_numbers(*key, mention);
    if (is_foreign_column || name == "monotone") mention.numbers = number_groups(mention.text);
    if (is_foreign_column && value.text.starts_with("name:")) value.text.erase(0, 5);
    if (!mention.numbers.empty() ||
        (is_foreign_column && name == "categorical" && mention.text == "auto")) {
      value = {};
    }
    if (key->scope == KeyScope::path) value = resolved_paths(mention.place, *key, value, folder);
    // In pandas, `na_values` adds to the usual list.
    assign_value(mention.place, *key, value, repeats || mention.is_spelt("na_values"));
    if (repeats && !key->holds<std::string>()) {
      mention.numbers.insert(mention.numbers.begin(), earlier->numbers.begin(),
                             earlier->numbers.end());
    }
  }
  wording_.mentions[name] = std::move(mention);
}

}  // namespace boostbin
