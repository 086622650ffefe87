#pragma once

// The tokenizer and the readers of cells know one dialect: one separator between fields, and the
// quotes of RFC 4180. Any other is rewritten to that, a chunk at a time, so that it costs the
// common one nothing. Every line keeps its number.

#include <string>
#include <string_view>

#include "read/delimited/syntax.hpp"

namespace boostbin {

/// Whether `text` means the same under `syntax.standard()`.
bool is_standard(std::string_view text, const Syntax& syntax);

/// `text` is whole lines. A misplaced quote stays misplaced, for the tokenizer to refuse.
std::string standard_text(std::string_view text, const Syntax& syntax);

}  // namespace boostbin
