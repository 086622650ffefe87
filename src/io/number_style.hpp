#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "boostbin/parameters.hpp"
#include "io/layout.hpp"
#include "io/numbers.hpp"
#include "io/schema.hpp"

namespace boostbin {

/// The marks that `dialect` gives, or else those shown by the sampled cells of `columns`, where
/// they are numbers. Throws if the cells could be read in two ways.
NumberStyle settle_number_style(const std::string& file, const Layout& layout,
                                std::span<const uint32_t> columns, const DialectParameters& dialect,
                                const Schema& schema);

}  // namespace boostbin
