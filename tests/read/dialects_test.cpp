// The dialects of docs/input.md, each with a file that shows it.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>

#include "read/digest.hpp"
#include "support/reading.hpp"

namespace boostbin::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// What training reads, which must not depend on how the file is cut.
std::string read_whole_and_cut(const std::string& file, const std::string& config = "") {
  std::string whole = digest_of_training({file}, config).table;
  const ForcedPieces pieces(3);
  EXPECT_EQ(digest_of_training({file}, config).table, whole);
  return whole;
}

/// Of training, and of `eval` under the model of a clean file.
void expect_as_clean(const std::string& clean, const Names& files, const std::string& config = "") {
  const std::string table = digest_of_training({clean}).table;
  ASSERT_THAT(table, Not(StartsWith("refused")));
  for (const std::string& file : files) {
    EXPECT_EQ(read_whole_and_cut(file, config), table) << file;
    EXPECT_EQ(digest_of_scoring(file, file, config, true).table, table) << file;
    if (config.empty()) {
      EXPECT_EQ(digest_of_scoring(clean, file, "", true).table, table) << file;
    }
  }
}

TEST(Dialects, AnEncodingIsNamedAndNeverGuessed) {
  const std::string clean = "c,y\né€,7\n";
  expect_as_clean(clean, {"c,y\n\xe9\x80,7\n"}, "encoding = 'windows-1252'");
  expect_as_clean(clean,
                  {"\xff\xfe"
                   "c\0\t\0y\0\r\0\n\0\xe9\0\xac\x20\t\0"
                   "7\0\n\0"s,
                   "\xfe\xff\0c\0,\0y\0\n\0\xe9\x20\xac\0,\0"
                   "7"s},
                  "encoding = 'UTF-16'");
  expect_as_clean(clean, {clean}, "encoding = 'UTF8'");
  // The second byte of this character is a bar.
  expect_as_clean("c,y\nポ,7\n", {"c|y\n\x83\x7c|7\n"}, "encoding = 'shift_jis'");
  // This last letter is held back until the end, in case an accent follows.
  expect_as_clean("y,c\n7,a\n", {"y,c\n7,a"}, "encoding = 'windows-1258'");

  for (const std::string& file : {"c,y\n\xe9,7\n"s, "\xe9,y\n1,7\n"s, "x,y\n1,\xe9\n"s,
                                  "\xff\xfex\0,\0y\0\n\0"s, "x\0,\0y\0\n\0"s}) {
    EXPECT_THAT(read_whole_and_cut(file), AllOf(StartsWith("refused 1"), HasSubstr("--encoding")));
  }
  EXPECT_THAT(read_whole_and_cut(clean, "encoding = 'klingon'"),
              StartsWith("refused 2: encoding: iconv knows no 'klingon'"));
  EXPECT_THAT(read_whole_and_cut("c\0,\0y\0\n\0a"s, "encoding = 'utf-16le'"),
              HasSubstr(":2: the file ends within a character of utf-16le"));
}

TEST(Dialects, AnInvalidByteIsRefusedAtItsLine) {
  // Some line end, and some character of two bytes, lies across the decoder's buffers.
  for (size_t shift = 0; shift < 7; ++shift) {
    std::string file = std::string(shift, ' ') + "c,y\r\n";
    for (int row = 0; row < 10'000; ++row) file += "\x83\x7c,17\r\n";
    EXPECT_THAT(digest_of_training({file + "\xff,7\r\n"}, "encoding = 'shift_jis'").table,
                HasSubstr(":10002: the byte 0xff is not valid here in shift_jis"));
  }
}

TEST(Dialects, TheQuoteMayBeAnotherMarkOrNone) {
  expect_as_clean("c,y\n\"\"\"Open\",7\n\"\"\"a\"\"\",8\n\"5\"\" nail\",9\n",
                  {"c\ty\n\"Open\t7\n \"a\"\t8\r\n5\" nail\t9"}, "quote = 'none'");
  expect_as_clean("c,y\n\"a,\nb\",7\nit's,8\n\"\"\"x\"\"\",9\nit's,10\n",
                  {"'c','y'\n'a,\r\nb',7\n 'it''s' ,'8'\n\"x\",9\nit's,10\n",
                   "c y\n'a,\nb'  7\n'it''s' 8\n'\"x\"'\t9\nit's 10\n"},
                  "quote = \"'\"");
  EXPECT_EQ(read_whole_and_cut("c,y\r# it's\n'#',7\n", "quote = \"'\"\ncomment = '#'"),
            "c y | [#] 7");

  for (const char* file : {"c\ty\n\"Open\t7\nb\t8\n", "c,y\n\"a,7\n\"b\",8\n",
                           "\"Sales\nx,y\n1,7\n", "x,c,y\n1,\"a,7\n2,b,7\n3,5\",7\n"}) {
    EXPECT_THAT(read_whole_and_cut(file), HasSubstr("--quote none"));
  }
  EXPECT_THAT(read_whole_and_cut("c,y\n\"a\",7\n'b,8\n", "quote = \"'\""),
              HasSubstr(":3: a quote opens here and is never closed"));
  EXPECT_THAT(read_whole_and_cut("c,y\n'a,b'c,7\n", "quote = \"'\""),
              HasSubstr(":2: a quote opens here, and more text"));
  for (const char* config : {"quote = 'ab'", "quote = 'a'", "quote = ';'\ndelimiter = ';'"}) {
    EXPECT_THAT(read_whole_and_cut("x,y\n1,7\n", config), StartsWith("refused 2: quote: "));
  }
}

TEST(Dialects, RunsOfBlanksSeparateFields) {
  const std::string clean = "x,c,y\n1.5,a,7\n-20,Köln,8\nNA,z,9\n";
  expect_as_clean(
      clean,
      {"x c y\n1.5 a 7\n-20 Köln 8\nNA z 9", "  x    c  y\n1.5    a  7\n-20 Köln  8\nNaN    z  9\n",
       "     x     c  y\n0  1.5     a  7\n1  -20  Köln  8\n2  NaN     z  9\n",
       "Sales\n\n x  c y \r\n1.5 \t a   7\r\n \r\n\t-20 Köln\t8\r\nNA z 9\r\n",
       "x\t\tc\ty\n1.5\t\ta\t7\n-20\tKöln\t8\nNA\t\tz\t9\n", "x c y\n1.5 a 7\n-20 Köln 8\n z 9\n",
       "x c y\n1,5 a 7\n-20 Köln 8\nNA z 9\n"});
  for (const char* config : {"delimiter = 'space'", "delimiter = 'blanks'", "delimiter = '\\s+'"}) {
    expect_as_clean(clean, {"  x    c  y\n1.5    a  7\n-20 Köln  8\nNaN    z  9\n"}, config);
  }
  EXPECT_EQ(read_whole_and_cut("1  7\n2  8\n", "delimiter = 'space'\nlabel = 'c3'"),
            "c1 c3 | 1 [7] | 2 [8]");
  EXPECT_EQ(
      digest_of_scoring("x y\n1 7\n", "x y\n#\n2 7\n", "delimiter = 'space'\ncomment = '#'").table,
      "x | 2");
  EXPECT_THAT(read_whole_and_cut("x  c y\n1  a 7\n2  b 7\n3 7\n"),
              HasSubstr(":4: the row has 2 fields"));
}

TEST(Dialects, PublishedFilesWithoutAHeaderMayMixBlanksAndTabs) {
  EXPECT_EQ(read_whole_and_cut(" 0.5  18.0  7\n 1.5   0.0  8\n10.5 100.0  9\n", "label = 'c3'"),
            "c1 c2 c3 | 0.5 18 7 | 1.5 0 8 | 10.5 100 9");
  EXPECT_EQ(read_whole_and_cut("18.0   8   ?  \t\"ford torino\"\n15.0   4   1.5\t\"vw, old\"\n9.0  "
                               "  6   2  \t\"vw, old\"\n",
                               "label = 'c1'"),
            "c2 c3 c4 c1 | 8 _ [ford torino] 18 | 4 1.5 [vw, old] 15 | 6 2 [vw, old] 9");
  EXPECT_EQ(read_whole_and_cut("1\t2\t7\n3\t\t4\t8\n5\t6\t9\n", "label = 'c3'"),
            "c1 c2 c3 | 1 2 7 | 3 4 8 | 5 6 9");
  EXPECT_EQ(read_whole_and_cut("7  1:2   3:4\n"), "f1 f3 y | 2 4 7");
}

TEST(Dialects, FieldsOfFixedWidthMayHoldBlanksOrNothing) {
  expect_as_clean(
      "when,unit price,town,y\n1970-01-02 12:00:00,1.5,New York,7\n1970-01-03 06:00:00,,Köln,8\n",
      {"               when  unit price     town  y\n"
       "1970-01-02 12:00:00         1.5 New York  7\n"
       "1970-01-03 06:00:00         NaN     Köln  8\n",
       "                 when  unit price      town  y\n"
       "0 1970-01-02 12:00:00         1.5  New York  7\n"
       "1 1970-01-03 06:00:00                  Köln  8\n",
       "when                 unit price  town      y\n"
       "1970-01-02 12:00:00  1.5         New York  7\n"
       "1970-01-03 06:00:00              Köln      8\n"});
  expect_as_clean("who,y\nJohn Smith,7\nMary Jones,8\n",
                  {"       who  y\nJohn Smith  7\nMary Jones  8\n"});
  expect_as_clean("x,y\n21,7\n22,8\n", {"           x y\nMazda RX4 21 7\nValiant   22 8\n"});

  // The first rows leave a wide gutter, into which a later cell reaches.
  std::string clean = "x,town,y\n";
  std::string printed = " x     town  y\n";
  for (int row = 0; row < 60; ++row) {
    const char* const town = row < 50 ? "Nice" : "New York";
    clean += fmt::format("{},{},7\n", row % 9, town);
    printed += fmt::format("{:2} {:>8}  7\n", row % 9, town);
  }
  expect_as_clean(clean, {printed});
}

TEST(Dialects, PhrasesAreNeverCutAtTheirBlanks) {
  EXPECT_EQ(digest_of_scoring("name,y\nAl Li,7\nBo Wu,8\n", "name\nAl Li\nBo Wu\n").table,
            "name | [Al Li] | [Bo Wu]");
  EXPECT_EQ(digest_of_scoring("name,y\n1 good,7\n2 bad,8\n", "name\n1 good\n2 bad\n").table,
            "name | [1 good] | [2 bad]");
  const std::string rooms = "Room 12,7\nI paid 5 dollars,8\n";
  EXPECT_EQ(digest_of_scoring(rooms, "Room 12\nRoom 12\n", "label = 'c2'").table,
            "c1 | [Room 12] | [Room 12]");
  EXPECT_EQ(digest_of_scoring(rooms, "I paid 5 dollars\n", "label = 'c2'").table,
            "c1 | [I paid 5 dollars]");
  EXPECT_EQ(read_whole_and_cut("Room 12\t7\nRoom 13\t7\n", "label = 'c2'"),
            "c1 c2 | [Room 12] 7 | [Room 13] 7");
  EXPECT_THAT(read_whole_and_cut("x,my y\n1,New York\n"), HasSubstr("the header has 'x', 'my y'"));
  // Nor is the time of day taken for one more column, which would shift the others.
  EXPECT_THAT(read_whole_and_cut("n when y\n1 2024-01-01 12:00 7\n2 2024-01-02 12:00 8\n",
                                 "delimiter = 'blanks'"),
              HasSubstr(":2: the row has 4 fields"));
}

TEST(Dialects, RWritesNoNameAboveItsRowNames) {
  expect_as_clean("x,c,y\n1.5,a b,7\nNA,\"say \"\"hi\"\", \"\"\",8\n",
                  {R"("x" "c" "y")"
                   "\n"
                   R"("1" 1.5 "a b" 7)"
                   "\n"
                   R"("2" NA "say \"hi\", \"" 8)",
                   R"("x","c","y")"
                   "\n"
                   R"("9",1.5,"a b",7)"
                   "\n"
                   R"("4",NA,"say \"hi\", \"",8)",
                   R"("x";"c";"y")"
                   "\n"
                   R"("A";1,5;"a b";7)"
                   "\n"
                   R"("B";NA;"say ""hi"", """;8)",
                   R"("x" "c" "y")"
                   "\n"
                   R"(1.5 "a b" 7)"
                   "\n"
                   R"(NA "say \"hi\", \"" 8)"});
  expect_as_clean("c1,y\n5,7\n6,8\n", {"c1\ty\nBRCA\t5\t7\nTP53\t6\t8\n", "c1 y\n1 5 7\n2 6 8\n"});
  EXPECT_EQ(digest_of_scoring("c,y\na,7\n", "\"c\"\n\"1\" \"a\"\n").table, "c | [a]");
  expect_as_clean("c,y\nC:\\,7\n", {"\"c\",\"y\"\n\"C:\\\",7\n"});
  // Decimal commas, or a name that the header lacks at its end, look the same.
  for (const char* file :
       {"x,y\n1,5,7\n2,5,8\n", "x\ty\n1\t2\t3\n4\t5\t6\n", "\"x\",\"y\"\n\"a\",1,7\n\"a\",2,8\n"}) {
    EXPECT_THAT(read_whole_and_cut(file), HasSubstr(":2: the row has 3 fields"));
  }
}

TEST(Dialects, RepeatedNamesAreToldApartByPosition) {
  const std::string file = "a,y,a,a.1,a\n1,7,2,3,4\n";
  EXPECT_EQ(read_whole_and_cut(file), "a a.2 a.1 a.3 y | 1 2 3 4 7");
  EXPECT_EQ(digest_of_scoring(file, "a.1,a,a,a\n3,1,2,4\n").table, "a a.2 a.1 a.3 | 1 2 3 4");
  EXPECT_EQ(read_whole_and_cut(file, "ignore = 'a'"), "a.1 y | 3 7");
  EXPECT_EQ(digest_of_scoring(file, file, "ignore = ['a.2', 'a.3']").table, "a a.1 | 1 3");
  EXPECT_EQ(read_whole_and_cut("a,a,y\n1,2,7\n", "categorical = 'a'"), "a a.1 y | [1] [2] 7");
  EXPECT_EQ(read_whole_and_cut("y,y\n1,7\n", "label = 'y.1'"), "y y.1 | 1 7");
  EXPECT_EQ(read_whole_and_cut("a,a,y\n1,2,7\na,a,y\n", "bad_rows = 'skip'"), "a a.1 y | 1 2 7");
  const std::string ambiguous = ":1: column 'y': the header has this name more than once";
  EXPECT_THAT(read_whole_and_cut("x,y,y\n1,2,7\n"), HasSubstr(ambiguous));
  EXPECT_THAT(digest_of_scoring("x,y\n1,7\n", "x,y,y\n1,2,7\n", "", true).table,
              HasSubstr(ambiguous));
}

TEST(Dialects, FiguresMayBeNames) {
  const std::string years = "2021,2022,2023\n1,2,7\n";
  const std::string label = "label = '2023'";
  EXPECT_EQ(read_whole_and_cut(years, label), "2021 2022 2023 | 1 2 7");
  EXPECT_EQ(read_whole_and_cut("Sales,2023,\nland,2022,2023\nNO,2,7\n", label),
            "land 2022 2023 | [NO] 2 7");
  EXPECT_EQ(read_whole_and_cut("0.5 0.25\n1 7\n", "label = '0.25'"), "0.5 0.25 | 1 7");
  EXPECT_EQ(read_whole_and_cut("1,2,3\n5,6,7\n", "label = '3'"), "1 2 3 | 5 6 7");
  EXPECT_EQ(digest_of_scoring(years, "2022,2021\n4,3\n", label).table, "2021 2022 | 3 4");
  EXPECT_EQ(digest_of_scoring("2022,2023\n1,7\n", "2022\n4\n", label).table, "2022 | 4");
  EXPECT_THAT(read_whole_and_cut(years + years, label), HasSubstr(":3: the header comes again"));
  // To other tools, this label is the first column of a file without a header.
  EXPECT_THAT(read_whole_and_cut("0,5,9\n1,6,7\n", "label = '0'"),
              HasSubstr("no header was found"));
}

TEST(Dialects, ARowAboveTheHeaderIsNeverTakenForATitle) {
  for (const char* file : {"1,2\nx,y\n3,7\n", "a,1,2\nc,x,y\nb,3,7\n"}) {
    EXPECT_THAT(read_whole_and_cut(file),
                AllOf(HasSubstr(":1: this line looks like a row"), HasSubstr("--skip-rows 1")));
  }
  for (const char* file : {"Sales,2024,12\nx,z,y\n1,2,7\n", "Sales\nx,z,y\n1,2,7\n"}) {
    EXPECT_THAT(digest_of_training({file}).log, HasSubstr("starts at line 2"));
  }
}

}  // namespace
}  // namespace boostbin::test
