#include "read/infer/free_text.hpp"

#include <algorithm>
#include <functional>

#include "transform/words.hpp"

namespace boostbin {
namespace {

/// Whether a text is in a sample of about `bytes`.
bool is_sampled(const Dictionary& texts, uint32_t code, size_t bytes) {
  // The low bits have served to thin the texts.
  return (hash_text(texts[code]) >> 32) % (1 + (texts.bytes() / bytes)) == 0;
}

bool is_short_and_repeats(const TextCounts& counts) {
  constexpr size_t short_text_bytes = 80;
  const Dictionary& texts = counts.texts();
  return !counts.overflowed() && 2 * texts.size() < counts.kept_rows() &&
         texts.bytes() <= short_text_bytes * texts.size();
}

}  // namespace

bool has_phrases(const TextCounts& counts) {
  // Sets of so few short categories can say all that their words could.
  constexpr size_t few_texts = 32;
  const Dictionary& texts = counts.texts();
  if (texts.size() <= few_texts && is_short_and_repeats(counts)) return false;
  size_t seen = 0;
  size_t phrases = 0;
  Terms terms;
  for (uint32_t code = 0; code < texts.size(); ++code) {
    if (!is_sampled(texts, code, size_t{1} << 20)) continue;
    const std::string_view text = texts[code];
    terms.split(text);
    // Codes and addresses also fall into words, but at ASCII marks and not at blanks.
    const auto parts_words = [](char byte) { return byte == ' ' || (byte & 0x80) != 0; };
    phrases += terms.words() > 1 && std::ranges::any_of(text, parts_words) ? 1 : 0;
    ++seen;
  }
  return 2 * phrases > seen;
}

TermCounts::TermCounts(const TextCounts& counts) : is_category_(is_short_and_repeats(counts)) {
  Terms terms;
  for (uint32_t code = 0; code < counts.texts().size(); ++code) {
    if (!is_sampled(counts.texts(), code, size_t{8} << 20)) continue;
    ++texts_;
    terms.split(counts.texts()[code]);
    terms.for_each([&](std::string_view term) {
      if (term.size() > max_term_bytes) return;
      const uint32_t number = terms_.add(term);
      uses_.resize(terms_.size());
      Use& use = uses_[number];
      if (use.last_text == texts_) return;
      use = {use.rows + counts.rows(code), use.texts + 1, texts_};
    });
  }
}

bool TermCounts::is_free_text() const {
  uint64_t shared = 0;
  for (const Use& use : uses_) {
    // A word that every text has, as in `customer 17`, joins none of them.
    if (use.rows >= least_word_rows && use.texts > 1 && use.texts < texts_) shared += use.texts;
  }
  return 2 * shared > texts_;
}

Names TermCounts::vocabulary(size_t most) const {
  std::vector<uint32_t> kept;
  for (uint32_t number = 0; number < uses_.size(); ++number) {
    const Use& use = uses_[number];
    if (use.rows >= least_word_rows && !(is_category_ && use.texts == 1)) kept.push_back(number);
  }
  std::ranges::sort(kept, std::greater(),
                    [&](uint32_t number) { return std::pair(uses_[number].rows, terms_[number]); });
  kept.resize(std::min(kept.size(), most));
  Names terms;
  for (const uint32_t number : kept) terms.emplace_back(terms_[number]);
  std::ranges::sort(terms);
  return terms;
}

}  // namespace boostbin
