// The rules of docs/input.md, each with a file that shows it.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>

#include "boostbin/error.hpp"
#include "read/cases.hpp"
#include "read/cells/conversion.hpp"
#include "read/digest.hpp"
#include "read/formats.hpp"
#include "support/reading.hpp"

namespace boostbin::test {
namespace {

using namespace std::string_literals;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST(Reading, EveryDialectGivesTheCleanTable) {
  const std::string clean = "x,c,y\n1.5,a b,7\n-2,é,8\n,z,9\n";
  const std::string table = "x c y | 1.5 [a b] 7 | -2 [é] 8 | _ [z] 9";
  for (const std::string& file : Names{
           clean,
           "x,c,y\r\n1.5,a b,7\r\n-2,é,8\r\n,z,9",
           "x,c,y\r1.5,a b,7\r-2,é,8\r,z,9\r",
           "x,c,y\r\r\n1.5,a b,7\n-2,é,8\r,z,9\r\n",
           "\xef\xbb\xbf\"x\",\"c\",\"y\"\n\"1.5\",\"a b\",\"7\"\n-2,\"é\",8\n\"\",z,9\n",
           "\n\nx,c,y\n\n1.5,a b,7\n  \n-2,é,8\n,z,9\n\n\n",
           " x , c , y \n 1.5 , \"a b\" ,\t7\n-2\u00a0, é,8\n , z,9\n",
           "x,c,y,\n1.5,a b,7,\n-2,é,8,\n,z,9,\n",
           "x,c,y\n1.5,a b,7,\n-2,é,8,,\n,z,9\n",
           "x;c;y\n1.5;a b;7\n-2;é;8\n;z;9\n",
           "x\tc\ty\n1.5\ta b\t7\n-2\té\t8\n\tz\t9\n",
           "x|c|y\n1.5|a b|7\n-2|é|8\n|z|9\n",
           "\xef\xbb\xbfsep=;\r\nx;c;y\r\n1,5;a b;7\r\n-2;é;8\r\n;z;9\r\n",
           "x,c,y\n\"1,5\",a b,7\n-2,é,8\n,z,9\n",
           "Sales, by region\nPrinted 2024-01-01\n\n" + clean,
           "Sales,,\n,,\n" + clean,
           clean + "\x1a",
           "x,c,y\r\n1.5,a b,7\r\n-2,é,8\r\n,z,9\x1a",
           "# made by a script\n" + clean,
           "x,c,y\n+15E-1,a b,7.0\n\u22122,é,8.\nn/a,z,009\n",
           "y,x,c\n7,1.5,a b\n8,-2,é\n9,NULL,z\n",
       }) {
    EXPECT_EQ(digest_of_training({file}).table, table) << file;
    EXPECT_EQ(digest_of_scoring(clean, file, "", true).table, table) << file;
  }
}

TEST(Reading, KeysResolveWhatTheFileDoesNot) {
  expect_tables({
      {"x;y\n1,234;7\n", "x y | 1.234 7", "decimal = ','"},
      {"x;y\n1,234;7\n", "x y | 1234 7", "thousands = ','"},
      {"x y\n1 7\n", "x y | 1 7", "delimiter = 'space'"},
      {"x,y\n1,2\nx,y\n3,7\n", "x y | 3 7", "skip_rows = 2"},
      {"x,y\n% \"a\n1,7\n %,\n", "x y | 1 7", "comment = '%'"},
      {"1,2\n3,7\n", "1 2 | 3 7", "header = true\nlabel = '2'"},
      {"x,y\n31/01/1970,7\n", "x y | 30 7", "date_format = '%d/%m/%Y'"},
      {"x,c,y\n-99,NA,7\n1,None,7\n", "x c y | _ [NA] 7 | 1 _ 7", "missing = ['-99.0', 'none']"},
      {"x,y\n01,7\n1,7\n", "x y | [01] 7 | [1] 7", "categorical = 'x'"},
  });
}

TEST(Reading, CellsMeanWhatTheySay) {
  expect_tables({
      {"c,y\n\"a,b\",7\n\"x\r\n\"\"z\"\"\",7\n", "c y | [a,b] 7 | [x\n\"z\"] 7"},
      {"c\ty\nx/\"y\"\t7\n5\" nail\t7\n", "c y | [x/\"y\"] 7 | [5\" nail] 7"},
      {"a,b,y\nna,N/a,7\nnan,Null,7\n?,,7\n0,v,7\n", "a b y | _ _ 7 | _ _ 7 | _ _ 7 | 0 [v] 7"},
      {"x,y\ninf,7\n-Infinity,7\n1e999,7\n", "x y | inf 7 | -inf 7 | inf 7"},
      {"x,y\n-0,7\n-0.0,7\n", "x y | 0 7 | 0 7"},
      // Numbers that float32 would join become ranks.
      {"x,y\ninf,7\n1e39,7\n", "x y | 2 7 | 1 7"},
      {"x,y\n-0,7\n-1e-99,7\n", "x y | 0 7 | -1 7"},
      // Straight to float32 this would round up, but its float64 is a tie.
      {"x,y\n16777217.0000000001,7\n", "x y | 16777216 7"},
      {"x,y\n\"1,234.5\",7\n1 000,7\n2'000,7\n", "x y | 1234.5 7 | 1000 7 | 2000 7"},
      {"x;y\n1.234,5;7\n1.000;7\n", "x y | 1234.5 7 | 1000 7"},
      {"d,y\n1970-01-02,7\n1969-12-31 12:00,7\n1970-01-01T08:00:00+02:00,7\n1970-02,7\n18:00,7\n",
       "d y | 1 7 | -0.5 7 | 0.25 7 | 31 7 | 0.75 7"},
      {"1,a,7\n2,b,7\n", "c1 c2 c3 | 1 [a] 7 | 2 [b] 7", "label = 'c3'"},
      {"a,b\n1,7\n", "a b | 1 7", "label = ' B'"},
      {"\"\",x,y\n\"1\",5,7\n", "x y | 5 7"},
      {"c,y\nZu\u0308rich,7\nZürich,7\nZürich,7\n", "c y | [Zürich] 7 | [Zürich] 7 | [Zürich] 7"},
      {"c,y\na\u00a0b,7\na b,7\n", "c y | [a b] 7 | [a b] 7"},
      {"id,x,y\n\xff\xfe,1,7\n", "x y | 1 7", "ignore = 'id'"},
  });
}

TEST(Reading, LibsvmNamesFeaturesByTheIndexAsWritten) {
  expect_tables({
      {"7 0:1 2:3\n7 2:4\n", "f0 f2 y | 1 3 7 | 0 4 7"},
      {"# a, b\r\n7\t10:1  2:3 # 5:5\r\n\r\n7\r\n", "f2 f10 y | 3 1 7 | 0 0 7"},
      {"7 1:0 2:3\n7 2:nan\n", "f1 f2 y | 0 3 7 | _ _ 7", "absent = 'missing'"},
      {"1 qid:9 1:5\n0 qid:3 1:6\n", "f1 y | 5 1 group=1 | 6 0 group=0"},
      {"+1 2147483647:2\n-1 00000000001:1\n", "f1 f2147483647 y | 0 2 [1] | 1 0 [-1]"},
      {"7 1:5 2:6\n", "f2 y | 6 7", "ignore = 'f1'"},
  });
  expect_refusals(1, {
                         {"1 1:1\n1 2:x\n", ":2: column 'f2': 'x' is not a number"},
                         {"1 1:1\n1 2:1 1:1 2:1\n", ":2: column 'f2': the row has this index more"},
                         {"1 1:1\n1 2:1 2:1\n", "more than once"},
                         {"1 1:1\n1 2:\n", ":2: '2:' is not an entry"},
                         {"1 1:1\n1 :2\n", ":2: ':2' is not an entry"},
                         {"1 1:1\n1 1:1 2\n", ":2: '2' is not an entry"},
                         {"1 1:1\n1 1:2:3\n", ":2: '1:2:3' is not an entry"},
                         {"1 1:1\n1 -1:1\n", ":2: '-1:1' is not an entry"},
                         {"1 1:1\n1 1.5:1\n", ":2: '1.5:1' is not an entry"},
                         {"1 2147483648:1\n", "from 0 to 2147483647"},
                         {"1 18446744073709551617:1\n", "from 0 to 2147483647"},
                         {"1 1:1\n2:1\n", ":2: the label is missing"},
                         {"1 qid:1 1:1\n1 1:1\n", ":2: the row has no qid"},
                     });
}

TEST(Reading, TypesComeFromTheWholeFile) {
  const auto last_row = [](const std::string& file) {
    const std::string table = digest_of_training({file}).table;
    return table.substr(table.rfind('|') + 1);
  };
  const std::string numbers = "y;x\n" + rows_of(1500, "7;{1}\n");
  EXPECT_EQ(last_row(numbers + rows_of(2000, "7;v{1}\n")), " [v9] 7");
  EXPECT_EQ(last_row(numbers + "7;2,5\n"), " 2.5 7");
  EXPECT_EQ(last_row("y,x\n" + rows_of(1500, "7,\n") + "7,1970-01-03\n"), " 2 7");
  EXPECT_THAT(last_row(numbers + "7;oops\n"), HasSubstr(":1502: column 'x': 'oops' is not a num"));
  EXPECT_THAT(last_row("y,x\n" + rows_of(1001, "7,-\n") + rows_of(9009, "7,{1}\n")),
              HasSubstr(":2: column 'x': '-' is not a number"));
  EXPECT_EQ(last_row("y,x\n" + rows_of(8, "7,{1}\n") + "7,oops\n"), " [oops] 7");
}

TEST(Reading, IdentifiersAreLeftOutFromFiftyRowsOn) {
  const auto columns = [](int rows, const std::string& config = "") {
    const std::string table =
        digest_of_training({"n,id,x,y\n" + rows_of(rows, "{0},k{0},{1},7\n")}, config).table;
    return table.substr(0, table.find(" |"));
  };
  EXPECT_EQ(columns(49), "n id x y");
  EXPECT_EQ(columns(50), "x y");
  EXPECT_EQ(columns(50, "numeric = 'n'\ncategorical = 'id'"), "n id x y");
  const auto with_repeats = [](int repeats) {
    const std::string rows = rows_of(100 - repeats, "k{0},1,7\n") + rows_of(repeats, "k0,1,7\n");
    return digest_of_training({"id,x,y\n" + rows}).table;
  };
  EXPECT_THAT(with_repeats(4), StartsWith("x y"));
  EXPECT_THAT(with_repeats(5), StartsWith("id x y"));
}

TEST(Reading, WhatMayBeMisreadIsLogged) {
  for (const auto& [file, part, config] : Cases{
           {"x,c,y\n1,a,no\n,b,Yes\n", "2 rows; columns: 1 numeric, 1 categorical; 1 missing in 1"},
           {"x,y\n1,no\n2,Yes\n", "binary (from the columns); the positive class is 'Yes'"},
           {"x,y\n1,10\n2,9\n", "the positive class is '10'"},
           {"x,y\n1,0\n2,4\n", "the positive class is '4'"},
           {"x,y\n1,0.0\n2,49.9\n", "squared (from the columns); the label is 0 or one amount"},
           {"x,y\n1,0\n2,100\n", "the positive class is '100'", "metric = 'auc'"},
           {"x,y\n1,a\n2,b\n", "the positive class is 'a'", "positive = 'A'"},
           {"x,y\n1,1\n2,2\n3,3\n", "use --objective multiclass"},
           {"x,y\n1,1\n2,1\n", "every label is '1', so the model will be constant"},
           {"x,y\n1,a\n2,A\n3,b\n", "'A' and 'a' are nearly the same, but are two classes",
            "objective = 'multiclass'"},
           {"x,y\n1,7\n2,7\nfew,7\n", "'x' is over half numbers, but categorical"},
           {"x,y\n$5,7\n12%,7\n", "'$5' and '12%' are not in one unit"},
           {"c,y\nRed,7\nred,7\n", "'Red' and 'red' are nearly the same, but are two categories"},
           {"n,x,y\n" + rows_of(50, "{0},1,7\n"), "'n' numbers the rows, so it is left out"},
           {"n,x,y\n" + rows_of(50, "k{0},1,7\n"), "'n' is nearly all distinct text"},
           {"x,y\n1,7\n2,\n3\n", "skipped 2 bad rows", "bad_rows = 'skip'"},
           {"x,w,y\n1,1,7\n1,0,7\n", "left out 1 row of weight 0", "weight = 'w'"},
           {"c,y\n\x1b[2Ja,7\n\x1b[2JA,7\n", R"('\x1b[2JA')"},
       }) {
    EXPECT_THAT(digest_of_training({file}, config).log, HasSubstr(part));
  }
  EXPECT_THAT(digest_of_training({"x,c,y\n1e9,a,0\n2e9,b,1\n"}).log, Not(HasSubstr("warning")));
}

TEST(Reading, BrokenFilesAreRefusedWithTheLineAndTheCause) {
  const std::string good = "x,y\n" + rows_of(20, "{1}.5,{0}\n");
  expect_refusals(
      1,
      {
          {"", "there is no table in it"},
          {"x,y\n", "the table has no rows"},
          {"y\n1\n2\n", "no column is left"},
          {good + "1\n", ":22: the row has 1 field, but the table has 2 columns"},
          {good + "1,2,3\n", ":22: the row has 3 fields"},
          {good + "\"1,2\n3,4\n", ":22: a quote opens here and is never closed"},
          {good + "\"1,2\n\"3\",4\n", ":22: a quote opens here, and more text follows"},
          {good + good, ":22: the header comes again"},
          {good + "1.2.3,4\n", ":22: column 'x': '1.2.3' is not a number"},
          {good + "0x10,4\n", "'0x10' is not a number"},
          {good + "5 kg,4\n", ":22: column 'x': '5 kg' is not a number, as it has the unit 'kg'"},
          {good + "1,\n", ":22: column 'y': the label is missing"},
          {good + "1,NaN\n", ":22: column 'y': the label is missing"},
          {good + "1,inf\n", ":22: column 'y': the label is 'inf'"},
          {good + "1,#DIV/0!\n", ":22: column 'y': the label is missing"},
          {good + "1,high\n", ":22: column 'y': the label is 'high'"},
          {"x,y\n1,low\n2,low.\n", "'low' and 'low.' are nearly the same / spell them alike"},
          {"x,y\n1,1\n2,2\n3,3+\n", "labels such as '3+' are not plain numbers"},
          {good + "\"1,5\",4\n", "'1,5' has a decimal comma, but '0.5'"},
          {"x;y\n1,234;7\n", "a decimal comma or a thousands separator / set --decimal"},
          {"x,y\n" + rows_of(40, "1,#{0}\n"), "labels such as '#0' are not plain numbers"},
          {"d,y\n" + rows_of(9, "2023-02-1{1},7\n") + "2023-02-30,7\n", ":11: column 'd'"},
          {"c,y\n\"a\nb\",7\r\n\r\nc,\n", ":5: column 'y'"},
          {"x,y,y\n1,2,7\n", ":1: column 'y': the header has this name more than once"},
          {"c,y\nZ\xfcrich,7\n", ":2: column 'c': 'Z\xfcrich' is not UTF-8"},
          {"\xff\xfex\0,\0y\0\n\0"s, "this is UTF-16 text"},
          {"x\0,\0y\0\n\0"s, "this is binary data or UTF-16"},
          {"c,y\na\0b,7\n"s, ":2: column 'c': the field holds a NUL byte"},
          {"PK\x03\x04...", "this is a workbook"},
          {"x,w,y\n1,inf,7\n", ":2: column 'w': the weight is 'inf'", "weight = 'w'"},
          {"x,w,y\n1,-1,7\n", ":2: column 'w': the weight is '-1'", "weight = 'w'"},
          {"x,w,y\n1,0,7\n", "no rows are left", "weight = 'w'"},
          {"x,e,y\n1,0,7\n", "the exposure is '0', but must be above 0", "exposure = 'e'"},
          {"x,y\n1,-1\n", "0 or more for the objective poisson", "objective = 'poisson'"},
          {"x,y\n1,a\n1,b\n1,c\n", "needs two labels, but there are 3", "objective = 'binary'"},
          {"x,y\na,7\n", ":2: column 'x': 'a' is not a number", "numeric = 'x'"},
      });
  expect_refusals(2, {
                         {"a,b\n1,2\n", "no column 'y', which label names / the header has 'a'"},
                         {"1,2\n3,4\n", "no header was found, so the columns are c1 to c2"},
                         {"a,b\n1,u\n,v\n", "no column 'c2'", "label = 'c2'"},
                         {good, "no column 'z', which ignore names", "ignore = 'z'"},
                         {good, "named by both label and weight", "weight = 'y'"},
                         {"x,y\n1,a\n1,b\n", "no label is 'c'", "positive = 'c'"},
                     });
}

TEST(Reading, PointsBetweenThousandsAreNeverTakenForDecimalPoints) {
  expect_tables({
      {"x;y\n85.000;7,5\n", "x y | 85000 7.5"},
      {"x;y\n85.000;7\n1.234.567;7\n", "x y | 85000 7 | 1234567 7"},
      {"x\ty\n85.000\t7\n1.234.567\t7\n", "x y | 85000 7 | 1234567 7"},
      {"x,y\n\"1.234,5\",7\n", "x y | 1234.5 7"},
      {"x;z;y\n85.000;1,5;7\n", "x y | 85000 7", "ignore = 'z'"},
      {"x;y\n85.000;7\n", "x y | 85000 7", "thousands = '.'"},
      {"x;y\n85.000;7.5\n", "x y | 85 7.5"},
      {"x;y\n85.000;7\n0.125;7\n", "x y | 85 7 | 0.125 7"},
      {"x;y\n1.250e2;7\n", "x y | 125 7"},
      {"x,y\n85.000,7\n", "x y | 85 7"},
      {"c;y\n192.168.100.200;7.5\n", "c y | [192.168.100.200] 7.5"},
  });
  const std::string unclear = "column 'x': '85.000' may have a decimal point or a thousands sep";
  expect_refusals(1, {
                         {"x;y\n900;7\n85.000;7\n", ":3: " + unclear},
                         {"x;y\n1;0.5\n1.234.567;7\n", "has points between thousands, but '0.5'"},
                     });
  for (const char* const file : {"x\ty\n85.000\t7\n", "x|y\n85.000|7\n"}) {
    EXPECT_THAT(digest_of_training({file}).table, HasSubstr(unclear));
    EXPECT_THAT(digest_of_scoring("x,y\n1,7\n", file).table, HasSubstr(unclear));
  }
  EXPECT_EQ(digest_of_scoring("x,y\n1,7\n", "x;y\n85.000;7,5\n").table, "x | 85000");

  // The first rows show no mark at all.
  const std::string whole = "x;z;y\n" + rows_of(1500, "{1};1;7\n");
  const auto read_after_whole = [&](const std::string& rows) {
    return digest_of_training({whole + rows}).table;
  };
  EXPECT_THAT(read_after_whole("85.000;1,5;7\n"), EndsWith("| 85000 1.5 7"));
  EXPECT_THAT(read_after_whole("85.000;1.5;7\n"), EndsWith("| 85 1.5 7"));
  EXPECT_THAT(read_after_whole("85.000;1;7\n1.234.567;1;7\n"), EndsWith("85000 1 7 | 1234567 1 7"));
  EXPECT_THAT(read_after_whole(rows_of(900, "85.000;1;7\n")), HasSubstr(":1502: " + unclear));
  EXPECT_THAT(digest_of_scoring(whole, whole + "85.000;1;7\n").table, HasSubstr(unclear));
  EXPECT_THAT(digest_of_scoring(whole, whole + "8.5;1;7\n").table, EndsWith("| 8.5 1"));
}

TEST(Reading, TwoStrayQuotesNeverSwallowTheRowsBetweenThem) {
  const std::string joins = ":2: a quote opens here, and joins ";
  expect_refusals(1, {
                         {"x,c,y\n1,\"a,7\n2,b,7\n3,5\",7\n", joins + "3 lines"},
                         {"c,y\r\n\",7\r\n\r\n\",8\r\n", joins + "2 lines"},
                         {"x;c;y\n1;a;\"no\n2;b;yes\"\n", joins + "2 lines"},
                         {"b,c,y\nu,\"a,no\nv,b,no\nw,c\",no\n", joins + "3 lines"},
                         {"b,c,y\n\"u,a,7\nv,b\",7\nw,c,7\n", joins, "bad_rows = 'skip'"},
                     });
  EXPECT_THAT(digest_of_scoring("x,y\n1,7\n", "x,note\n1,\"a\n2,b\"\n").table, HasSubstr(joins));
  expect_tables({
      {"x,y,c\n1,7,\"Main St\nTown, State, 5\"\n", "x c y | 1 [Main St\nTown, State, 5] 7"},
      {"y,c\nno,\"Hi\nwell, then\"\n", "c y | [Hi\nwell, then] [no]"},
  });
}

TEST(Reading, AHeaderThatComesAgainIsNeverARow) {
  const std::string words = "c,y\na,no\nb,yes\n";
  const std::string again = ":4: the header comes again";
  expect_refusals(1, {
                         {words + words, again},
                         {words + "\xef\xbb\xbf\"C\", Y,\na,no\n", again},
                         {",c,y\n0,a,no\n1,b,yes\n,c,y\n", again},
                         {words + "y,c\nno,a\n", again + " in another order", "bad_rows = 'skip'"},
                     });
  EXPECT_THAT(digest_of_scoring(words, words + words).table, HasSubstr(again));
  expect_tables({
      {"x;y\n1,5;7\nx;y\n2;7\n", "x y | 1.5 7 | 2 7", "bad_rows = 'skip'"},
      {"c,y\nc,c\ny,y\n", "c y | [c] [c] | [y] [y]"},
      {"0,1\n0,1\n5,7\n", "0 1 | 0 [1] | 5 [7]", "header = true\nlabel = '1'"},
  });
}

TEST(Reading, TimesBetweenTabsAreNotLibsvm) {
  expect_tables({
      {"5\t12:00\t7\n", "c1 c2 c3 | 5 0.5 7", "label = 'c3'"},
      {"06:00\t7\n", "c1 c2 | 0.25 7", "label = 'c2'"},
      {"7\t12:00\n7\t18:00\n", "c2 c1 | 0.5 7 | 0.75 7", "label = 'c1'"},
      {"7\t12:00:00\n", "c2 c1 | 0.5 7", "label = 'c1'"},
      {"7\t12:30\n7\t12:5\n", "f12 y | 30 7 | 5 7"},
      {"7\t12:30\n", "f12 y | 30 7", "format = 'libsvm'"},
  });
  EXPECT_EQ(digest_of_scoring("7,06:00\n", "7\t12:00\n", "label = 'c1'").table, "c2 | 0.5");
  expect_refusals(2, {{"1 2:3\n", "whose label comes first, not in column 'c2'", "label = 'c2'"}});
}

TEST(Reading, AYearNeedsTheDigitsOfItsFormat) {
  expect_tables({
      {"d,y\n02/01/70,7\n", "d y | 1 7", "date_format = '%d/%m/%y'"},
      {"d,y\n02/01/70,7\n", "d y | 1 7", "date_format = '%d/%m/%Y'"},
      {"d,y\n19700102 0h,7\n", "d y | 1 7", "date_format = '%Y%m%d %Hh'"},
      {"d,y\n240131 0h,7\n", "d y | [240131 0h] 7", "date_format = '%Y%m%d %Hh'"},
  });
  EXPECT_THAT(
      digest_of_scoring("d,y\n02/01/1970,7\n", "d\n31/01/70\n", "date_format = '%d/%m/%Y'").table,
      HasSubstr("'31/01/70' is not a date / correct the cell, or set --date-format '%d/%m/%y'"));
}

TEST(Reading, CodesMatchHoweverAToolRewroteThem) {
  const std::string training = "x,c,y\n0,1,0\n1,-2,1\n0,1.5,0\n";
  const std::string config = "categorical = 'c'";
  const Digest scored = digest_of_scoring(
      training, "x,c,y\nTrue,1.0,TRUE\nfalse,-2.00,False\n,1.000,1\n1,1.50,0\n", config, true);
  EXPECT_EQ(scored.table, "x c y | 1 [1] [1] | 0 [-2] [0] | _ _ [1] | 1 _ [0]");
  EXPECT_THAT(scored.log, HasSubstr("column 'x': 2 of true or false, read as 1 or 0"));
  EXPECT_THAT(digest_of_scoring(training, "x,c\nTrue,1\nmaybe,1\n", config).table,
              HasSubstr(":3: column 'x': 'maybe' is not a number"));
  EXPECT_EQ(digest_of_scoring("c,y\n1.0,7\n", "c\n1\n", config).table, "c | [1.0]");
  EXPECT_EQ(digest_of_scoring("c,y\nTrue,True\nFalse,False\n", "c,y\n0,1\n1.0,0\n", "", true).table,
            "c y | [False] [True] | [True] [False]");
  expect_tables({{"c,y\n1,7\n1.0,7\n1,7\n", "c y | [1] 7 | [1] 7 | [1] 7", config}});
}

TEST(Reading, TheHeaderIsFoundBelowFiguresAndAboveMissingValues) {
  expect_tables({
      {"Sales,2024,12\nx,z,y\n1,2,7\n", "x z y | 1 2 7"},
      {"From,2023,2024\nRows,1,3\nUnit,,\nx,z,y\n1,2,7\n", "x z y | 1 2 7"},
      {"-,a\n1,b\n", "c1 c2 | _ [a] | 1 [b]", "label = 'c2'\nmissing = '-'"},
  });
  EXPECT_EQ(digest_of_scoring("b,c,y\nu,v,7\n", "Sales,2024,12\nc,b,more\nv,u,w\n").table,
            "b c | [u] [v]");
  expect_refusals(2, {
                         {"a,b\n-,u\n1,v\n", "the header has 'a'", "label = 'c2'\nmissing = '-'"},
                         {"1,2,n\n3,4,y\n5,6,n\n", "no header was found"},
                     });
}

TEST(Reading, MessagesNameTheWayOut) {
  const std::string numbers = "x,y\n" + rows_of(20, "{1},7\n");
  const std::string open = ": a quote opens here and is not closed on its line / close or remove";
  expect_refusals(1, {
                         {numbers + "NA,7\n", "--missing, which replaces the", "missing = '-'"},
                         {"\"Sales\n" + numbers, ":1" + open},
                         {"Sales\n\"2024\n" + numbers, ":2" + open},
                         {"\"Sales\n\"x\",\"y\"\n1,7\n", ":1" + open},
                         {numbers + "\0\0"s, ":22: the file ends in NUL bytes"},
                         {numbers + "1,7" + std::string(999, '\0'), ":22: the file ends in NUL"},
                     });
  expect_tables({{"\"Sales\nx,y\n1,7\n", "x y | 1 7", "skip_rows = 1"}});
}

TEST(Reading, TheRowCountIsRefusedBeforeItWraps) {
  constexpr int chunk_rows = 1 << 12;
  const std::string margin(text_margin, ' ');
  std::string text = margin + rows_of(chunk_rows, "1\n") + margin;
  const MemoryFile file("");
  const Source source{.batches = open_source(InputFile(file.path()), {}, Scans::one),
                      .layout = {.names = {"x"}}};
  Rows rows;
  RowBlock block;
  rows.parse({.text = {text.data() + text_margin, 2 * chunk_rows}}, source, {.labelled = false},
             block.targets);
  RowCounter counter;
  for (int chunk = 1; chunk < (1 << 19); ++chunk) counter.number(block, rows, source);
  EXPECT_EQ(counter.rows(), (uint64_t{1} << 31) - chunk_rows);
  EXPECT_THROW(counter.number(block, rows, source), DataError);
}

TEST(Reading, AFileThatChangesBetweenThePassesIsRefused) {
  struct Rewriter final : SurveyObserver {
    void restart() override {}
    void observe(const RowBlock& /*block*/) override { std::ofstream(path) << "7 1:5\n7 1:6\n"; }
    std::string path;
  } rewriter;
  const MemoryFile file("7 1:1\n");
  rewriter.path = file.path();
  Table table({file.path()}, {});
  const Survey survey = table.survey(rewriter);
  EXPECT_THAT([&] { table.read(survey, [](const RowBlock& /*block*/) {}); },
              testing::ThrowsMessage<DataError>(HasSubstr("changed while it was being read")));
}

TEST(Reading, DroppedRowsLeaveNoTrace) {
  const std::string config = "weight = 'w'\nbad_rows = 'skip'";
  expect_tables({{"x,c,w,y\n1,a,2,no\nstray,b,0,maybe\nstray,c,1,\n2,a\n3,a,1,yes\n",
                  "x c y | 1 [a] [no] weight=2 | 3 [a] [yes] weight=1", config}});
}

TEST(Reading, FilesAreStackedWithColumnsMatchedByName) {
  const std::string first = "x,c,y\n1.5,b,7\n";
  const Digest stacked = digest_of_training(
      {first, "Y;more;C;x\n8;0;a;2,5", "x,c,y\n", first + "3,c,9"}, "ignore = 'more'");
  EXPECT_EQ(stacked.table, "x c y | 1.5 [b] 7 | 2.5 [a] 8 | 1.5 [b] 7 | 3 [c] 9");
  EXPECT_THAT(digest_of_training({first, "x,more,c,y\n1,0,a,8\n"}).table,
              HasSubstr("lacks: 'more' / give every file the same columns"));
  EXPECT_THAT(digest_of_training({first, first}, "ignore = 'more'").table,
              HasSubstr("no column 'more', which ignore names"));
  EXPECT_THAT(digest_of_training({first, ",x,c,y,\n0,2,a,8,\n"}).table, EndsWith("| 2 [a] [8]"));
  EXPECT_THAT(digest_of_training({first, "x,y\n1,2\n"}).table, HasSubstr("there is no column 'c'"));
  EXPECT_THAT(digest_of_training({"1 1:1\n", first}).table, HasSubstr("cannot be stacked"));
}

TEST(Reading, ScoringTakesColumnsAndTypesFromTheModel) {
  const std::string training = "Unit Price,c,y\n1,Red,no\n2,7,yes\n3,ab,no\n4,AB,no\n";
  for (const auto& [file, table, config] : Cases{
           {"c,more,Unit Price\n7,\xff,1\n", "Unit Price c | 1 [7]"},
           {"unitprice,C\n1, RED\n2,AB\n3,Ab\n4,new\n",
            "Unit Price c | 1 [Red] | 2 [AB] | 3 _ | 4 _"},
           {"Unit Price,c,y\n1,7,\n,,\n", "Unit Price c | 1 [7] | _ _", "bad_rows = 'skip'"},
       }) {
    EXPECT_EQ(digest_of_scoring(training, file, config).table, table);
  }
  for (const auto& [file, cause, config] : Cases{
           {"Unit Price\n1\n", "there is no column 'c', which the model needs"},
           {"unitprice,UNIT PRICE,c\n1,2,7\n", "there is no column 'Unit Price'"},
           {"Unit Price,c\ncheap,7\n", ":2: column 'Unit Price': 'cheap' is not a number"},
           {"Unit Price,c\n1,7\n2\n", ":3: the row has 1 field", "bad_rows = 'skip'"},
           {"1,7\n2,7\n", "no header was found"},
           {"1 1:1\n", "LibSVM has only columns such as 'f1'"},
       }) {
    EXPECT_THAT(digest_of_scoring(training, file, config).table, HasSubstr(cause));
  }
  EXPECT_THAT(digest_of_scoring(training, "Unit Price,c\n1,new\n2,old\n,7\n").log,
              testing::AllOf(HasSubstr("column 'c': 2 unseen categories"),
                             HasSubstr("column 'Unit Price': 1 missing value")));
  EXPECT_THAT(digest_of_scoring("1,7\n", "0,1,7\n", "label = 'c2'").table,
              HasSubstr("there are 3 columns and no header, but the model knows of 2"));
  EXPECT_EQ(digest_of_scoring("1,7,5\n", "2,7,5\n", "label = 'c2'\nignore = 'c3'").table, "c1 | 2");
  EXPECT_EQ(digest_of_scoring("x,y\n1,0\n2,1\n", "x,y\n1,1.0\n", "", true).table, "x y | 1 [1]");
  EXPECT_EQ(digest_of_scoring(training, "Unit Price,c,y\n1,7,YES\n", "", true).table,
            "Unit Price c y | 1 [7] [yes]");
}

}  // namespace
}  // namespace boostbin::test
