// Seeded tables are written in random dialects, and must read back however they are cut up.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <random>

#include "boostbin/error.hpp"
#include "cpu/each_target.hpp"
#include "read/delimited/syntax.hpp"
#include "runtime/log.hpp"
#include "runtime/parallel.hpp"
#include "support/reading.hpp"

namespace boostbin::test {
namespace {

class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}

  uint32_t below(size_t bound) { return engine_() % bound; }
  std::string any_of(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }
  std::string digits(size_t count) {
    std::string text;
    while (text.size() < count) text += static_cast<char>('0' + below(10));
    return text;
  }
  /// From one digit to more than float64 holds.
  std::string number() {
    std::string text = any_of({"", "", "-"});
    text += digits(1 + below(1 + below(17)));
    if (below(3) != 0) text += '.' + digits(1 + below(1 + below(17)));
    if (below(10) == 0) text += any_of({"e-7", "E+3", "e1"});
    return text;
  }

 private:
  std::mt19937 engine_;
};

double exact_value(const std::string& number) { return std::strtod(number.c_str(), nullptr); }

/// A file, what it says, and the keys that it needs.
struct Written {
  std::string text;
  PlainTable table;
  DialectParameters dialect;
};

/// One way to write a table.
struct Habits {
  explicit Habits(Dice& dice)
      : separator(dice.any_of({",", ";", "\t", "|", " "})),
        line_end(dice.any_of({"\n", "\r\n", "\r"})),
        quote(dice.any_of({"\"", "\"", "'"})),
        decimal_comma(dice.below(3) == 0),
        is_from_r(dice.below(4) == 0) {}

  [[nodiscard]] std::string cell(const std::string& text, Dice& dice,
                                 bool is_quoted = false) const {
    const bool is_aligned = separator == " ";
    const std::string special = quote + '\n' + separator + (is_aligned ? "\t" : "");
    const bool bare = !is_quoted && text.find_first_of(special) == text.npos &&
                      dice.below(4) != 0 && !(is_aligned && text.empty());
    std::string written;
    for (const char letter : text) {
      if (letter == quote.front()) written += is_from_r ? "\\" : quote;
      written += letter == '\n' ? line_end : std::string(1, letter);
    }
    const std::string blank = is_quoted ? "" : dice.any_of({"", "", " ", is_aligned ? " \t" : ""});
    return blank + (bare ? written : quote + written + quote) + blank;
  }

  std::string separator;
  std::string line_end;
  std::string quote;
  bool decimal_comma;
  /// With row names that the header has no cell for, and backslashes before quotes.
  bool is_from_r;
};

/// The columns are a number, a category, a number and the label.
Written write_csv(Dice& dice, size_t rows) {
  const Names categories{"\"", "\"\n\"", "'", "a\n\n1,2,3,4\nb", "b,;|\tc", "long \"name\" é"};
  const Habits habits(dice);
  const std::string& separator = habits.separator;
  const std::string& line_end = habits.line_end;
  const auto number_cell = [&](std::string text) {
    if (habits.decimal_comma) std::ranges::replace(text, '.', ',');
    return habits.cell(text, dice);
  };

  Written file{dice.any_of({"", "\xef\xbb\xbf"})};
  file.dialect.quote = habits.quote;
  file.text += fmt::format("{1}{0}c{0}a{0}y", separator, habits.cell("a", dice, habits.is_from_r));
  for (size_t row = 0; row < rows; ++row) {
    file.text += dice.below(8) == 0 ? line_end + line_end : line_end;
    const std::string first = row == 0 ? "0.5" : dice.number();
    const std::string second = dice.below(5) == 0 ? "" : dice.number();
    const std::string label = dice.number();
    const size_t category = row < categories.size() ? row : dice.below(categories.size());
    if (habits.is_from_r) file.text += habits.cell(std::to_string(row + 1), dice, true) + separator;
    file.text += number_cell(first) + separator;
    file.text += habits.cell(categories[category], dice) + separator;
    file.text += number_cell(second) + separator;
    file.text += number_cell(label);
    file.table.rows.push_back(
        {static_cast<float>(exact_value(first)), static_cast<float>(category),
         second.empty() ? missing_cell : static_cast<float>(exact_value(second))});
    file.table.labels.push_back(exact_value(label));
  }
  if (dice.below(2) == 0) file.text += line_end;
  if (file.text.front() != byte_order_mark.front() && dice.below(2) == 0) {
    file.dialect.encoding = "latin1";
    for (size_t at = 0; (at = file.text.find("é", at)) != file.text.npos;)
      file.text.replace(at, 2, "\xe9");
  }
  return file;
}

Written write_libsvm(Dice& dice, size_t rows) {
  const std::vector<uint32_t> indices{0, 7, 31, 4096, 12'345'678, 2'000'000'000};
  const std::string line_end = dice.any_of({"\n", "\r\n", "\r"});
  Written file;
  for (size_t row = 0; row < rows; ++row) {
    const std::string label = dice.number();
    file.text += label;
    file.table.labels.push_back(exact_value(label));
    Row& values = file.table.rows.emplace_back(indices.size());
    const size_t start = dice.below(2) * dice.below(indices.size());
    for (size_t step = 0; step < indices.size(); ++step) {
      if (row != 0 && dice.below(2) == 0) continue;
      const size_t column = (start + step) % indices.size();
      const std::string value = row == 0 ? "1" : dice.number();
      file.text += fmt::format("{}{}:{}", dice.any_of({" ", "\t", "  "}), indices[column], value);
      values[column] = static_cast<float>(exact_value(value));
    }
    file.text += dice.any_of({"", " ", " # \"1:2"}) + line_end;
  }
  return file;
}

class RoundTrip : public testing::Test {
 protected:
  RoundTrip() {
    log::set_level(log::Level::error);
    parameters.columns.label = "y";
  }
  ~RoundTrip() override { log::set_level(log::Level::info); }

  void expect_read_back(const Written& written) const {
    const MemoryFile file(written.text);
    Parameters keys = parameters;
    keys.dialect = written.dialect;
    const Trained trained = read_for_training({file.path()}, keys);
    EXPECT_TRUE(trained.table == written.table) << written.text;
    EXPECT_TRUE(read_as_stream({file.path()}, trained.survey.schema,
                               {.dialect = keys.dialect, .labelled = true}) == written.table)
        << written.text;
  }

  Parameters parameters;
};

TEST_F(RoundTrip, WithACutAtEveryByte) {
  for (uint32_t seed = 0; seed < 80 && !HasFailure(); ++seed) {
    Dice dice(seed);
    const Written written = (seed % 4 == 0 ? write_libsvm : write_csv)(dice, 6 + dice.below(20));
    for (const size_t bytes :
         {1U, 2U + dice.below(10), 12 + dice.below(50), 62 + dice.below(200)}) {
      SCOPED_TRACE(fmt::format("seed {}, pieces of {}", seed, bytes));
      const ForcedPieces pieces(bytes);
      expect_read_back(written);
    }
  }
}

TEST_F(RoundTrip, OnSeveralThreads) {
  for (uint32_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Written written = (seed % 3 == 0 ? write_libsvm : write_csv)(dice, 200);
    const ForcedPieces pieces(40 + dice.below(300));
    with_threads(2 + static_cast<int>(seed % 4), [&] { expect_read_back(written); });
  }
}

// Labels stay float64, so this holds each parser to the last bit of `strtod`.
TEST_F(RoundTrip, OnEachSimdTarget) {
  Dice dice(1);
  const Written csv = write_csv(dice, 2000);
  const Written libsvm = write_libsvm(dice, 2000);
  on_each_target([&] {
    expect_read_back(csv);
    expect_read_back(libsvm);
  });
}

TEST_F(RoundTrip, TheFirstFaultIsReportedAtItsLineHoweverTheFileIsCut) {
  std::string text = "x,c,y\r\n";
  for (int row = 0; row < 30; ++row) text += "1,\"a\r\nb\",7\r\n";
  const MemoryFile file(text + "1,a,\r\n1,a\r\n1,\"a");
  for (size_t bytes = 1; bytes < 40; ++bytes) {
    const ForcedPieces pieces(bytes * bytes);
    try {
      with_threads(bytes > 6 ? 3 : 1, [&] { read_for_training({file.path()}, parameters); });
      ADD_FAILURE() << "the file was accepted";
    } catch (const DataError& error) {
      EXPECT_EQ(error.what(), file.path() + ":62: column 'y': the label is missing");
    }
  }
}

}  // namespace
}  // namespace boostbin::test
