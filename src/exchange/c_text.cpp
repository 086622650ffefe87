// `Terms::split` in C, with Unicode's part in it as tables.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "exchange/c_derived.hpp"
#include "text/names.hpp"
#include "transform/words.hpp"

namespace boostbin {
namespace {

constexpr std::string_view c_tokeniser = R"(
/* Takes one character, or else one byte that is not UTF-8, which counts as a blank. */
static uint32_t @_next_character(const unsigned char **text) {
  static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
  const unsigned char *const bytes = (*text)++;
  const int more = (*bytes >= 0xc0) + (*bytes >= 0xe0) + (*bytes >= 0xf0);
  uint32_t character = *bytes & (0x3fu >> more);
  if (*bytes < 0x80) return *bytes;
  if (more == 0 || *bytes > 0xf4) return ' ';
  for (int index = 1; index <= more; ++index) {
    if ((bytes[index] & 0xc0) != 0x80) return ' ';
    character = character << 6 | (bytes[index] & 0x3fu);
  }
  if (character < least[more] || character > 0x10ffff) return ' ';
  *text += more;
  return character;
}

/* How many of some rising numbers are at most this one. */
static uint32_t @_count_up_to(const uint32_t *numbers, uint32_t high, uint32_t number) {
  uint32_t low = 0;
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    if (numbers[middle] <= number) low = middle + 1; else high = middle;
  }
  return low;
}

/* A character that is in no term folds to a byte that is in none. */
static const char *@_fold(uint32_t character) {
  const uint32_t count = @_count_up_to(@_folded, @_fold_count, character);
  return count > 0 && @_folded[count - 1] == character ? @_folds[count - 1] : "\377";
}

static void @_find_term(const char *term, uint32_t low, uint32_t high, unsigned char *found) {
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    const int order = strcmp(@_terms[middle], term);
    if (order == 0) found[middle / 8] |= (unsigned char)(1u << middle % 8);
    if (order < 0) low = middle + 1; else high = middle;
  }
}

static int @_is_missing(const char *text) {
  if (!text) return 1;
  for (const char *const *word = @_missing; *word; ++word) {
    const char *ours = *word, *theirs = text;
    for (; *ours && *ours == (*theirs >= 'A' && *theirs <= 'Z' ? *theirs + 32 : *theirs); ++ours) ++theirs;
    if (!*ours && !*theirs) return 1;
  }
  return 0;
}

/* Sets the bit of each term from first to end that is a word of the text, or two side by side.
   Returns the number of words. A word is cut where it is longer than any term. */
static float @_read_text(const char *text, uint32_t first, uint32_t end, unsigned char *found) {
  enum { separator, letter, word, mark };
  char pair[2 * (@_longest_term + 2)];
  const unsigned char *rest = (const unsigned char *)text;
  size_t start = 0, length = 0, words = 0;
  uint32_t before = separator, character;
  if (@_is_missing(text)) return NAN;
  do {
    uint32_t role;
    character = @_next_character(&rest);
    role = @_roles[@_count_up_to(@_roles, @_role_count, character * 4 + 3) - 1] % 4;
    if (length > 0 && role != mark && (role != letter || before != letter)) {
      pair[start + length] = 0;
      @_find_term(pair + start, first, end, found);
      if (words++ > 0) @_find_term(pair, first, end, found);
      memmove(pair, pair + start, length);
      pair[length] = ' ';
      start = length + 1;
      length = 0;
    }
    if (role != mark) before = role;
    if (before == separator) continue;
    for (const char *fold = @_fold(character); *fold && length <= @_longest_term; ++fold) {
      pair[start + length++] = *fold;
    }
  } while (character != 0);
  return (float)words;
}
)";

constexpr std::string_view c_score = R"(
static float @_score(uint32_t first, uint32_t end, const unsigned char *found) {
  double sum = 0, words = 0;
  for (; first < end; ++first) {
    if (!(found[@_scored[first] / 8] >> @_scored[first] % 8 & 1)) continue;
    sum += (double)@_weights[first];
    words += 1;
  }
  return words > 0 ? (float)(sum * (1 / sqrt(words))) : 0;
}
)";

/// For each column whose text is read, its terms and their places in the file's list.
using TextColumns = std::map<uint32_t, std::map<std::string, size_t>>;

TextColumns text_columns(const ExportedModel& model) {
  const std::vector<bool> used = split_features(model);
  TextColumns texts;
  for (uint32_t index = 0; index < model.schema.columns.size(); ++index) {
    const Column& column = model.schema.columns[index];
    if (column.type == ColumnType::text && used[index]) texts.try_emplace(index);
    if (!column.derivation || !column.is_word()) continue;
    auto& terms = texts[column.derivation->columns.front()];
    if (const auto score = model.scores.find(index); score != model.scores.end()) {
      for (const std::string& term : score->second.terms) terms.try_emplace(term);
    } else {
      terms.try_emplace(column.derivation->term);
    }
  }
  size_t next = 0;
  for (auto& [column, terms] : texts) {
    for (auto& [term, place] : terms) place = next++;
  }
  return texts;
}

/// The UTF-8 of each character.
std::set<std::string> characters_in(std::string_view text) {
  std::set<std::string> characters;
  for (size_t end = text.size(), start = end; start-- > 0;) {
    if ((text[start] & 0xc0) == 0x80) continue;
    characters.emplace(text.substr(start, end - start));
    end = start;
  }
  return characters;
}

void add_c_characters(const std::set<std::string>& alphabet, CFile& file) {
  Names roles;
  Names folded;
  Names folds;
  std::optional<CharacterRole> before;
  for (uint32_t character = 0; character <= 0x10ffff; ++character) {
    const CharacterRole role = role_of(character);
    if (std::exchange(before, role) != role) {
      roles.push_back(fmt::format("{:#x}", (character * 4) + static_cast<uint32_t>(role)));
    }
    if (role == CharacterRole::separator) continue;
    std::string fold;
    append_folded(fold, character);
    const auto is_known = [&](const std::string& part) { return alphabet.contains(part); };
    if (!std::ranges::all_of(characters_in(fold), is_known)) continue;
    folded.push_back(fmt::format("{:#x}", character));
    folds.push_back(c_string(fold));
  }
  file.add_code(
      fmt::format("\nenum {{ @_role_count = {}, @_fold_count = {}, @_longest_term = {} }};\n"
                  "\n/* Each run of characters: four times its first, plus their role. */",
                  roles.size(), folds.size(), max_term_bytes));
  file.add_array("static const uint32_t @_roles", roles);
  file.add_array("static const uint32_t @_folded", folded);
  file.add_array("static const char *const @_folds", folds, R"("")");
}

/// Returns the number of terms.
size_t add_c_vocabulary(const TextColumns& texts, const Names& missing, CFile& file) {
  Names literals;
  std::set<std::string> alphabet;
  for (const auto& [column, terms] : texts) {
    for (const auto& [term, place] : terms) {
      literals.push_back(c_string(term));
      alphabet.merge(characters_in(term));
    }
  }
  add_c_characters(alphabet, file);
  file.add_array("static const char *const @_terms", literals, R"("")");
  Names words;
  for (std::string word : missing) {
    std::ranges::transform(word, word.begin(), lower_ascii);
    words.push_back(c_string(word));
  }
  file.add_array("static const char *const @_missing", words);
  return literals.size();
}

}  // namespace

bool reads_text(const ExportedModel& model) { return !text_columns(model).empty(); }

void add_c_text(const ExportedModel& model, CFile& file) {
  const std::vector<Column>& columns = model.schema.columns;
  const TextColumns texts = text_columns(model);
  const size_t term_count = add_c_vocabulary(texts, model.schema.missing, file);
  file.add_code(c_tokeniser);

  std::string lines;
  size_t first = 0;
  for (const auto& [column, terms] : texts) {
    const bool is_counted = columns[column].type == ColumnType::text;
    lines += fmt::format("  {}@_read_text(texts[{}], {}, {}, found);\n",
                         is_counted ? fmt::format("cells[{}] = ", column) : "", column, first,
                         first + terms.size());
    first += terms.size();
  }
  Names scored;
  Names weights;
  for (uint32_t index = 0; index < columns.size(); ++index) {
    const std::optional<Derivation>& word = columns[index].derivation;
    if (!word || word->kind != Derived::word) continue;
    const auto& places = texts.at(word->columns.front());
    const auto score = model.scores.find(index);
    if (score == model.scores.end()) {
      const size_t place = places.at(word->term);
      lines +=
          fmt::format("  cells[{}] = (float)(found[{}] >> {} & 1);\n", index, place / 8, place % 8);
      continue;
    }
    for (const std::string& term : score->second.terms) {
      scored.push_back(std::to_string(places.at(term)));
    }
    lines += fmt::format("  cells[{}] = @_score({}, {}, found);\n", index, weights.size(),
                         scored.size());
    for (const float weight : score->second.weights) weights.push_back(c_float(weight));
  }
  if (!scored.empty()) {
    file.add_array("static const uint32_t @_scored", scored);
    file.add_array("static const float @_weights", weights);
    file.add_code(c_score);
  }
  file.add_code(
      fmt::format("\nstatic void @_read_texts(const char *const *texts, float *cells) {{\n"
                  "  unsigned char found[{}] = {{0}};\n{}}}\n",
                  (term_count / 8) + 1, lines));
}

}  // namespace boostbin
