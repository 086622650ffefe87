#include "transform/words.hpp"

#include <gmock/gmock.h>

#include "base/random.hpp"
#include "text/cells.hpp"

namespace boostbin {
namespace {

using testing::ElementsAre;

std::vector<std::string> terms_of(std::string_view text) {
  Terms terms;
  terms.split(text);
  std::vector<std::string> found;
  terms.for_each([&](std::string_view term) { found.push_back(readable_term(term)); });
  return found;
}

TEST(Terms, AreWordsAndTheirPairs) {
  EXPECT_THAT(terms_of(" Not good, at2!"),
              ElementsAre("not", "good", "not good", "at2", "good at2", "!", "at2 !"));
  EXPECT_THAT(terms_of("... -"), testing::IsEmpty());
}

TEST(Terms, DoNotDependOnCaseOrTheFormOfAccents) {
  EXPECT_THAT(terms_of("GRÖSSE"), ElementsAre("grösse"));
  EXPECT_THAT(terms_of("Gro\u0308ße"), ElementsAre("grösse"));
  EXPECT_EQ(terms_of("ХОРОШО ＯＫ"), terms_of("хорошо ok"));
}

TEST(Terms, AreCharactersAndBigramsInScriptsWithNoBlanks) {
  EXPECT_THAT(terms_of("很好ok"), ElementsAre("很", "好", "很 好", "ok", "好 ok"));
  EXPECT_EQ(terms_of("がき"), terms_of("か\u3099き"));
}

TEST(Terms, AreTextWhateverTheBytes) {
  const RandomKey key(2);
  Terms terms;
  for (uint32_t draw = 0; draw < 5000; ++draw) {
    std::string bytes;
    for (uint32_t place = 0; place < draw % 24; ++place) {
      bytes += static_cast<char>(key.child(draw).below(place, 256));
    }
    terms.split(bytes);
    for (size_t index = 0; index < terms.words(); ++index) {
      const std::string_view word = terms.word(index);
      ASSERT_TRUE(!word.empty() && is_utf8(word) && word.find(' ') == word.npos) << draw;
    }
  }
}

}  // namespace
}  // namespace boostbin
