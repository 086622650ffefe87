#pragma once

// Free text as a bag of terms: its words, and each two that stand side by side. In a script with no
// blanks each character is a word, so the pairs are character bigrams. The rule looks at one
// character at a time, which lets an exported model carry it as a table.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace boostbin {

/// No longer term is ever stored.
constexpr size_t max_term_bytes = 100;

enum class CharacterRole : uint8_t {
  /// Ends a word.
  separator,
  /// A letter or digit, which runs on with its neighbours.
  letter,
  /// A word by itself: an ideograph, a syllable, an emoji, `!`, `?` or a currency sign.
  word,
  /// An accent, which joins whatever is before it.
  mark,
};

CharacterRole role_of(char32_t character);

/// Appends `character` as UTF-8, case folded and in its compatibility decomposition. So `É`, `é`
/// and `e` with a combining accent all come out alike.
void append_folded(std::string& text, char32_t character);

/// A folded term with its accents composed again, for people to read.
std::string readable_term(std::string_view term);

/// Splits one text after another, in space that it reuses.
class Terms {
 public:
  /// A byte that is not UTF-8 is a separator.
  void split(std::string_view text);

  [[nodiscard]] size_t words() const { return starts_.size() - 1; }
  [[nodiscard]] std::string_view word(size_t index) const { return joined(index, index + 1); }
  /// Calls `visit(term)` for each word and each pair, which has a blank in the middle.
  void for_each(auto&& visit) const {
    for (size_t index = 0; index < words(); ++index) {
      visit(word(index));
      if (index > 0) visit(joined(index - 1, index + 1));
    }
  }

 private:
  [[nodiscard]] std::string_view joined(size_t first, size_t end) const {
    return std::string_view(folded_).substr(starts_[first], starts_[end] - starts_[first] - 1);
  }
  void end_word();

  /// Each word, with a blank after it.
  std::string folded_;
  std::vector<size_t> starts_{0};
};

}  // namespace boostbin
