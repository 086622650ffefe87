#pragma once

// From the texts that a column holds to its categories, and to warnings where the user may well
// have meant something else.

#include <cstdint>
#include <string>
#include <vector>

#include "read/infer/column_plan.hpp"
#include "read/infer/profile.hpp"

namespace boostbin {

CellKinds kinds_of(const TextCounts& counts, const CellReader& reader);

struct CategoryList {
  /// In byte order.
  Names names;
  std::vector<uint32_t> rows;
  /// Two names that are nearly the same, if any are.
  Names near_twins;
};

/// Texts that no reader could tell apart, and codes such as `1` and `1.0`, are one category, in the
/// commonest spelling.
CategoryList list_categories(const TextCounts& counts);

void warn_of_misreading(const std::string& column, const CategoryList& categories,
                        const CellKinds& kinds, const CellReader& reader);

void warn_of_identifier(const std::string& column, const TextCounts& counts);

/// A spreadsheet's row of totals shows as a word that each of the `files` holds at most once.
void warn_of_totals(const std::string& column, const TextCounts& counts, size_t files);

}  // namespace boostbin
