#pragma once

// What the keys say of a table's syntax, and what its head says of the rest.

#include <optional>
#include <string>

#include "boostbin/parameters.hpp"
#include "read/delimited/header.hpp"

namespace boostbin {

/// The dialects to choose from.
struct DialectChoices {
  /// With the quote and the comment, which are never guessed.
  Syntax syntax;
  std::string delimiters = ",\t;|";
  bool may_be_aligned = true;
};

/// `stated` is the delimiter that the file itself gives, in Excel's `sep=` line.
DialectChoices dialect_choices(const DialectParameters& keys, std::optional<char> stated);

/// The heading under the dialect that suits the text best. Blanks separate fields only where they
/// explain the text better than a delimiter does.
Heading choose_dialect(const HeadingQuery& query, const DialectChoices& choices);

}  // namespace boostbin
