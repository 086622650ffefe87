#include "transform/derived_names.hpp"

#include <fmt/core.h>

#include <map>

#include "text/counted.hpp"
#include "text/spelling.hpp"
#include "transform/words.hpp"

namespace boostbin {

std::string derived_name(const Schema& schema, const Derivation& derivation) {
  Names parts;
  for (const uint32_t column : derivation.columns) parts.push_back(schema.columns[column].name);
  if (derivation.kind == Derived::word) parts.push_back(readable_term(derivation.term));
  return fmt::format("{}({})", derivation.traits().name, joined(parts, ", "));
}

std::string derived_summary(const Schema& schema) {
  Names parts;
  std::map<uint32_t, size_t> words;
  for (size_t index = schema.inputs().size(); index < schema.columns.size(); ++index) {
    const Column& column = schema.columns[index];
    if (schema.is_word(index)) {
      ++words[column.derivation->columns.front()];
    } else {
      parts.push_back(column.name);
    }
  }
  for (const auto& [column, count] : words) {
    parts.push_back(fmt::format("{} of {}", counted(count, "word"), schema.columns[column].name));
  }
  return joined(parts, ", ");
}

}  // namespace boostbin
