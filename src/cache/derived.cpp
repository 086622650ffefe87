#include "cache/derived.hpp"

#include <algorithm>
#include <utility>

#include "base/check.hpp"
#include "boostbin/error.hpp"
#include "config/derive.hpp"
#include "runtime/log.hpp"
#include "text/names.hpp"

namespace boostbin {

std::vector<uint32_t> columns_to_use(const Schema& stored, const Parameters& parameters) {
  const Derive derive = derive_of(parameters);
  Names monotone;
  for (const auto& [name, direction] : *parameters.tree.monotone) {
    if (direction != 0) monotone.push_back(name);
  }
  const auto gives_words = [&](uint32_t input) {
    return derive.words || find_name(*parameters.columns.text, stored.columns[input].name);
  };
  const auto gives_calendar = [&](uint32_t input) {
    return derive.calendar && !find_name(monotone, stored.columns[input].name);
  };
  const auto is_wanted = [&](uint32_t index) {
    const Column& column = stored.columns[index];
    if (!column.derivation) return column.type != ColumnType::text || gives_words(index);
    const std::vector<uint32_t>& inputs = column.derivation->columns;
    return column.is_word() ? gives_words(inputs.front())
                            : std::ranges::all_of(inputs, gives_calendar);
  };
  std::vector<uint32_t> wanted;
  for (uint32_t index = 0; index < stored.columns.size(); ++index) {
    if (is_wanted(index)) {
      wanted.push_back(index);
    } else if (!stored.columns[index].derivation) {
      log::warning("column {} is free text, so it is left out; to use it, add --derive words",
                   shown(stored.columns[index].name));
    }
  }
  if (wanted.empty())
    throw DataError("no column of the cache is left to learn from", "add --derive words");
  const bool has_dates = std::ranges::count(stored.inputs(), ColumnType::date, &Column::type) != 0;
  if (derive.calendar && has_dates && stored.inputs().size() == stored.first_word()) {
    log::info("the cache holds no calendar parts of its dates, so none are used");
  }
  return wanted;
}

Schema with_columns(Schema schema, std::span<const uint32_t> kept) {
  std::vector<Column> all = std::exchange(schema.columns, {});
  for (const uint32_t index : kept) {
    Column& column = schema.columns.emplace_back(std::move(all[index]));
    if (!column.derivation) continue;
    for (uint32_t& input : column.derivation->columns) {
      BOOSTBIN_CHECK(std::ranges::binary_search(kept, input));
      input = std::ranges::lower_bound(kept, input) - kept.begin();
    }
  }
  return schema;
}

}  // namespace boostbin
