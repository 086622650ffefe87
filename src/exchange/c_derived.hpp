#pragma once

// The part of a C file that turns a caller's row into the cells that the trees read.

#include "exchange/c_file.hpp"
#include "exchange/exported_model.hpp"

namespace boostbin {

/// Defines `@_derive(row, cells)`, which fills every cell that does not come from text.
void add_c_derived(const ExportedModel& model, CFile& file);

/// Whether the trees read any word, score or count of words.
bool reads_text(const ExportedModel& model);

/// Defines `@_read_texts(texts, cells)`, which fills those.
void add_c_text(const ExportedModel& model, CFile& file);

}  // namespace boostbin
