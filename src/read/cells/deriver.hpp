#pragma once

// Works out a schema's derived columns, in training and in scoring alike.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "data/row_block.hpp"
#include "data/schema.hpp"
#include "read/cells/cell_reader.hpp"
#include "text/dictionary.hpp"
#include "transform/words.hpp"

namespace boostbin {

/// Any number of threads may share one, each with its own `Inputs`. The schema outlives it.
class Deriver {
 public:
  explicit Deriver(const Schema& schema);

  /// What a block's input columns have shown so far.
  struct Inputs {
    /// By column, in float64.
    std::map<uint32_t, std::vector<double>> dates;
    /// For each row, the words' columns.
    std::vector<std::vector<uint32_t>> words;
    Terms terms;
  };

  [[nodiscard]] bool reads_text(uint32_t column) const { return vocabularies_.contains(column); }
  /// Finds each row's words. Writes how many it has to `lengths`, unless that is null, with NaN for
  /// a missing text.
  void read_text(uint32_t column, const Cells& cells, const CellReader& reader, Inputs& inputs,
                 float* lengths) const;
  /// Completes a dense block, whose input columns are set. With words, it becomes sparse: a row has
  /// every other column and then its words, rising.
  void complete(RowBlock& block, Inputs& inputs) const;

 private:
  struct Vocabulary {
    Dictionary terms;
    std::vector<uint32_t> columns;
  };

  void add_words(RowBlock& block, Inputs& inputs) const;

  const Schema& schema_;
  std::map<uint32_t, Vocabulary> vocabularies_;
};

}  // namespace boostbin
