#pragma once

// Telling free text from categories and identifiers, and choosing its vocabulary.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "boostbin/parameters.hpp"
#include "read/infer/profile.hpp"
#include "text/dictionary.hpp"

namespace boostbin {

/// For all the text columns of a table together.
constexpr size_t max_vocabulary = 30'000;
/// A rarer word or text could point to one person, and models are passed around.
constexpr uint32_t least_word_rows = 5;

/// Whether most of the texts are several words. It is quick, and `TermCounts` is not.
bool has_phrases(const TextCounts& counts);

/// The terms of a column's texts, or of a sample of them that does not depend on their order.
class TermCounts {
 public:
  explicit TermCounts(const TextCounts& counts);

  /// Whether different texts have words in common, so that words say what the whole text cannot.
  [[nodiscard]] bool is_free_text() const;
  /// Whether the texts are short and repeat, so that each is also a category.
  [[nodiscard]] bool is_category() const { return is_category_; }
  /// The commonest terms, in byte order.
  [[nodiscard]] Names vocabulary(size_t most) const;

 private:
  struct Use {
    uint32_t rows = 0;
    uint32_t texts = 0;
    uint32_t last_text = 0;
  };

  Dictionary terms_;
  std::vector<Use> uses_;
  uint32_t texts_ = 0;
  bool is_category_;
};

}  // namespace boostbin
