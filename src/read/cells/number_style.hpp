#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "boostbin/parameters.hpp"
#include "data/schema.hpp"
#include "read/layout.hpp"
#include "text/numbers.hpp"

namespace boostbin {

/// The columns of a file whose cells may show its marks.
struct NumberColumns {
  /// Those that are read as numbers.
  std::vector<uint32_t> read;
  /// Those that are not read at all. They are asked only if the others leave a doubt.
  std::vector<uint32_t> unread;
};

/// The marks that `dialect` gives, or else those that the sampled cells show. Throws if the cells
/// could be read in two ways.
NumberStyle resolve_number_style(const std::string& file, const Layout& layout,
                                 const NumberColumns& columns, const DialectParameters& dialect,
                                 const Schema& schema);

/// The marks of a sample that is still short, unless further rows could change what it means.
std::optional<NumberStyle> number_style_so_far(const Layout& layout, const NumberColumns& columns,
                                               const DialectParameters& dialect,
                                               const Schema& schema);

/// The marks that `clues` show, if they do, in a file with this `delimiter`.
std::optional<NumberStyle> style_shown_by(NumberClues clues, char delimiter);

}  // namespace boostbin
