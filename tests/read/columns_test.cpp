// The rules of docs/columns.md: what a column is, given all of its cells.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>

#include "read/cases.hpp"
#include "read/digest.hpp"
#include "support/reading.hpp"
#include "text/dates.hpp"

namespace boostbin::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

/// A table whose one feature has these cells.
std::string column_of(const Names& cells) {
  std::string file = "x,y\n";
  for (const std::string& cell : cells) file += fmt::format("\"{}\",7\n", cell);
  return file;
}

/// The values of that feature, or the refusal.
std::string values_of(const Names& cells, const std::string& config = {}) {
  std::string table = digest_of_training({column_of(cells)}, config).table;
  if (!table.starts_with("x y | ")) return table;
  for (size_t at = 0; (at = table.find(" 7 |", at)) != std::string::npos;) table.erase(at, 4);
  return table.substr(6, table.size() - 8);
}

Names many_cells(std::string_view pattern, const Names& more = {}) {
  Names cells = more;
  for (int row = 10; row < 40; ++row) cells.push_back(fmt::format(fmt::runtime(pattern), row));
  return cells;
}

std::string kept_names(const Names& files, const std::string& config = {}) {
  const std::string table = digest_of_training(files, config).table;
  return table.substr(0, table.find(" |"));
}

TEST(Columns, OneUnitThroughoutIsNumeric) {
  EXPECT_EQ(values_of({"12 km", "3.5km", "0", "NA"}), "12 3.5 0 _");
  EXPECT_EQ(values_of({"$1,200.00", "-$5", "$-6", "($3.50)", "$ (4)", "$.50", "8"}),
            "1200 -5 -6 -3.5 -4 0.5 8");
  EXPECT_EQ(values_of({"$1,200", "$13,000"}), "1200 13000");
  EXPECT_EQ(values_of({"(3.50)", "2", "1.5-"}), "-3.5 2 -1.5");
  EXPECT_EQ(values_of({"12%", "-0.5 %", "(3)%"}), "12 -0.5 -3");
  EXPECT_EQ(values_of({"1.234,5 EUR", "EUR 2"}), "1234.5 2");
  EXPECT_EQ(values_of({"1\u202f234,50\u00a0€", "€3"}), "1234.5 3");
  EXPECT_EQ(values_of({"1 year", "2 years"}), "1 2");
  EXPECT_EQ(values_of({"-3°C", "21.5 °C"}), "-3 21.5");
  EXPECT_EQ(values_of({"Rs.500", "Rs. 20"}), "500 20");
  for (const char* const unit : {" m2", " m²", "km/h", " sq ft", " l/100km", "GB", " V", "円"}) {
    EXPECT_EQ(values_of({std::string("4") + unit, std::string("15") + unit}), "4 15") << unit;
  }
  EXPECT_EQ(values_of({"12B", "13B"}, "numeric = 'x'"), "12 13");
  EXPECT_EQ(values_of({"12 km", "-99 km"}, "missing = '-99'"), "12 _");
  EXPECT_THAT(digest_of_training({"x,y\n" + rows_of(9000, ",7\n") + "$5,7\n"}).table,
              EndsWith("| 5 7"));
  EXPECT_EQ(digest_of_training({"x,y\n1,7\n", "x;y\n2,5 km;7\n"}).table, "x y | 1 7 | 2.5 7");
}

TEST(Columns, CodesAndMixedUnitsAreNeverOneNumber) {
  for (const Names& cells :
       {Names{"A12", "A13"}, {"3rd", "23rd"},  {"4th", "5th"},      {"12B", "14B"},
        {"12 B", "14 B"},    {"CAD1", "CAD2"}, {"6 PM", "7 PM"},    {"1º", "2º"},
        {"1-3", "4-8"},      {"1/2", "3/4"},   {"<=50K", ">50K"},   {"(1)", "(2)"},
        {"1 m", "2 km"},     {"1 m", "2 ms"},  {"$1", "€2"},        {"500", "1.2k"},
        {"0.5", "12%"},      {"2-", "2"},      {"1.2.3", "1.2.10"}, {"16:9", "4:3"}}) {
    EXPECT_EQ(values_of(cells), fmt::format("[{}] [{}]", cells[0], cells[1]));
  }
  EXPECT_THAT(values_of(many_cells("{} Main St", {"8 Oak Ave"})), StartsWith("[8 Oak Ave]"));
  EXPECT_THAT(values_of(many_cells("{}B")), StartsWith("[10B] [11B]"));
  EXPECT_THAT(values_of(many_cells("{} km", many_cells("{}0 m", {"9 km"}))),
              HasSubstr(":3: column 'x': '100 m' has the unit 'm', but the column's is 'km'"));
  EXPECT_THAT(values_of(many_cells("{}k", {"500"})),
              HasSubstr("it has the unit 'k' and others have none"));
  // The sample sees only the first rows.
  const std::string thousands = "x,y\n" + rows_of(9000, "{0}k,7\n") + "500,7\n";
  EXPECT_THAT(digest_of_training({thousands}).table, HasSubstr("it has the unit 'k'"));
  EXPECT_THAT(digest_of_training({thousands, "x,y\n1k,7\n"}).table,
              HasSubstr("it has the unit 'k'"));
  EXPECT_THAT(digest_of_training({"x,y\n" + rows_of(9000, "1,{0}k\n") + "1,500\n"}).table,
              HasSubstr("column 'y': some numbers have a unit and others have none"));
}

TEST(Columns, ScoringTakesTheUnitOrNone) {
  const std::string training = "x,w,y\n1 km,2 h,$5\n2 km,1 h,$6.50\n3 km,1 h,$7\n";
  const auto scored = [&](const std::string& rows) {
    return digest_of_scoring(training, "x,w,y\n" + rows, "weight = 'w'", true).table;
  };
  EXPECT_EQ(scored("4 km,3 h,$8\n5,1,9\n"), "x y | 4 8 weight=3 | 5 9 weight=1");
  EXPECT_THAT(scored("4 mi,1,8\n"),
              HasSubstr("'4 mi' has the unit 'mi', but the column's is 'km'"));
  EXPECT_THAT(scored("4,1,€8\n"), HasSubstr("'€8' has the unit '€', but the column's is '$'"));
  EXPECT_THAT(scored("<4,1,8\n"), HasSubstr("'<4' is not a number but a bound"));
  EXPECT_THAT(digest_of_scoring(training, "x,y\n4,8\n", "weight = 'w'", true).table,
              HasSubstr("there is no column 'w', which is the weight"));
  EXPECT_THAT(digest_of_scoring("x,y\n1,7\n", "x\n4 km\n").table, HasSubstr("has the unit 'km'"));
}

TEST(Columns, BoundsLieJustBeyondTheirNumbers) {
  EXPECT_EQ(values_of({"<16", "16", ">16", "16+", "<= 16"}),
            "15.999985 16 16.000015 16.000015 15.999985");
  EXPECT_EQ(values_of({"< 1 year", "2 years", "8+ years"}), "0.99999905 2 8.000008");
  EXPECT_EQ(digest_of_scoring("x,y\n<2,7\n3,7\n", "x\n>4\n").table, "x | 4.000004");
}

TEST(Columns, ManyNumbersAreNotMadeCategoriesByAStandIn) {
  EXPECT_THAT(values_of(many_cells("{}.5", Names(60, "unknown"))),
              HasSubstr(":2: column 'x': 'unknown' is not a number"));
  EXPECT_THAT(values_of(many_cells("19{}-01-01", Names(9, "never"))),
              HasSubstr("'never' is not a date"));
  EXPECT_EQ(values_of({"1", "2", "3", "never"}), "[1] [2] [3] [never]");
  EXPECT_THAT(values_of(many_cells("{}", {"A1", "A2", "B1", "B2", "C1", "C1", "C2", "C2"})),
              StartsWith("[A1]"));
}

TEST(Columns, DatesAreReadInTheOrderThatTheColumnShows) {
  for (const Names& cells : {Names{"01/25/1970", "2/1/1970 6:00"},
                             {"25/01/1970", "01/02/1970 06:00:00"},
                             {"25.01.1970", "01.02.1970 06:00"},
                             {"25-Jan-1970", "01-FEB-1970 6:00 AM"},
                             {"Jan 25, 1970", "February 1, 1970 at 6:00 am"},
                             {"1970/01/25", "1970/2/1 06:00:00.000"},
                             {"1/25/70 12:00 AM", "2/1/70 6:00 AM"},
                             {"25JAN1970", "01FEB1970:06:00:00"},
                             {"19700125T000000", "19700201T0700+0100"},
                             {"1970-01-24 16:00:00 -0800", "1970-02-01 1:00 AM EST"},
                             {"Sun, 25 Jan 1970 00:00:00 GMT", "Sun, 01 Feb 1970 06:00:00 +0000"},
                             {"Sun Jan 25 00:00:00 +0000 1970", "Sun Feb 01 08:00:00 +0200 1970"},
                             {"01/25/1970", "1970-02-01T06:00"}}) {
    EXPECT_EQ(values_of(cells), "24 31.25") << cells[0];
  }
  EXPECT_EQ(values_of({"6:00", "18:00"}), "0.25 0.75");
  EXPECT_EQ(values_of({"01/25/1970 12:00 PM", "01/25/1970 6:00 PM"}), "24.5 24.75");
  EXPECT_EQ(values_of({"25/03/05", "26/03/05"}), "12867 12868");
  EXPECT_EQ(digest_of_training({"a,b,y\n01/25/1970,25/01/1970,7\n02/01/1970,02/01/1970,7\n"}).table,
            "a b y | 24 24 7 | 31 1 7");
  const std::string late = "x,y\n" + rows_of(9000, "02/01/1970,7\n") + "01/25/1970,7\n";
  EXPECT_THAT(digest_of_training({late}).table, StartsWith("x y | 31 7"));

  const std::string training = column_of({"01/25/1970"});
  EXPECT_EQ(digest_of_scoring(training, "x\n02/01/1970\n1970-01-03\n").table, "x | 31 | 2");
  EXPECT_THAT(digest_of_scoring(training, "x\n25/01/1970\n").table,
              HasSubstr("not a date in the column's format '%m/%d/%Y' / correct the cell, or set "
                        "--date-format '%d/%m/%Y'"));
}

TEST(Columns, DatesInDoubtAreRefused) {
  EXPECT_THAT(values_of({"01/02/1970", "03/04/1970"}),
              HasSubstr("set --date-format '%d/%m/%Y' or '%m/%d/%Y'"));
  EXPECT_THAT(values_of({"24/03/25", "24/03/26"}), HasSubstr("'%d/%m/%y' or '%y/%m/%d'"));
  EXPECT_THAT(values_of({"03/25/68", "03/25/69"}), HasSubstr("more than one century"));
  EXPECT_THAT(values_of(many_cells("25/03/19{}", many_cells("03/25/19{}"))),
              HasSubstr("is not a date in the column's format"));
  EXPECT_EQ(values_of({"01/02/1970 06:00"}, "date_format = '%d/%m/%Y'"), "31.25");
  EXPECT_EQ(values_of({"01/02/1970"}, "categorical = 'x'"), "[01/02/1970]");
}

TEST(Columns, NoPartOfADateFormatIsDropped) {
  const auto seconds = [](std::string_view text, const std::string& format) {
    return parse_date(text, format).value() * 86'400;
  };
  EXPECT_DOUBLE_EQ(seconds("01.01.1970 00:00:05.250", "%d.%m.%Y %H:%M:%S.%f"), 5.25);
  EXPECT_DOUBLE_EQ(seconds("01.01.1970 00:00:05", "%d.%m.%Y %H:%M:%S.%f"), 5);
  EXPECT_DOUBLE_EQ(seconds("01:00:05,5 PM +0100", "%I:%M:%S,%f %p %z"), 43'205.5);
  EXPECT_DOUBLE_EQ(seconds("1970 032", "%Y %j"), 31 * 86'400);
  EXPECT_DOUBLE_EQ(seconds("1970 01 1", "%Y %W %w"), 4 * 86'400);
  for (const char* const format :
       {"%F %T %Z", "%G-%V", "%Y-%U", "%a %H", "%j", "%H:%M %p", "%F %f"}) {
    EXPECT_THAT(values_of({"1"}, fmt::format("date_format = '{}'", format)),
                HasSubstr("would be dropped"))
        << format;
  }
  EXPECT_THAT(values_of({"1"}, "date_format = '%Y-%q'"), HasSubstr("has %q, which is unknown"));
}

TEST(Columns, ErrorCellsAreMissing) {
  EXPECT_EQ(values_of({"1", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!",
                       "#WERT!"}),
            "1 _ _ _ _ _ _ _ _");
  EXPECT_EQ(values_of({"#1", "#FFF", "#YES!", "#N/A"}, "missing = '-'"), "[#1] [#FFF] [#YES!] _");
  EXPECT_EQ(values_of({"1970-01-02", "#N/A"}), "1 _");
}

TEST(Columns, NaIsACodeOnlyAmongCodes) {
  EXPECT_EQ(values_of({"NA", "EU", "AS", ""}), "[NA] [EU] [AS] _");
  EXPECT_EQ(values_of({"NA", "EMEA", "APAC"}), "[NA] [EMEA] [APAC]");
  EXPECT_EQ(values_of({"Na", "Mg", "Cl", "K", "NA"}), "[Na] [Mg] [Cl] [K] _");
  for (const Names& cells : {Names{"NA", "male", "female"},
                             {"NA", "M", "F"},
                             {"NA", "YES", "NO"},
                             {"NA", "TRUE", "FALSE"}}) {
    EXPECT_EQ(values_of(cells), fmt::format("_ [{}] [{}]", cells[1], cells[2]));
  }
  EXPECT_EQ(values_of({"NA", "EU", "AS"}, "missing = 'NA'"), "_ [EU] [AS]");
  EXPECT_EQ(digest_of_scoring(column_of({"NA", "ZA", "DE"}), "x,z\nNA,1\n,1\n").table,
            "x | [NA] | _");
  expect_tables({
      {"x,y\n1,NA\n2,EU\n3,AS\n", "x y | 1 [NA] | 2 [EU] | 3 [AS]", "bad_rows = 'skip'"},
      {"x,y\n1,NA\n2,yes\n3,no\n", "x y | 2 [yes] | 3 [no]", "bad_rows = 'skip'"},
  });
  expect_refusals(1, {{"x,y\n1,NA\n2,yes\n3,no\n", ":2: column 'y': the label is missing"}});
}

TEST(Columns, ClassesKeepTheirNames) {
  const std::string classes = "objective = 'multiclass'";
  expect_tables({
      {"x,y\n1,007\n2,1.1\n3,1.10\n4,7\n", "x y | 1 [007] | 2 [1.1] | 3 [1.10] | 4 [7]", classes},
      {"x,y\n1,1.0\n2,1.5\n3,2.0\n", "x y | 1 [1.0] | 2 [1.5] | 3 [2.0]", classes},
      {"x,y\n1,9007199254740992\n2,9007199254740993\n",
       "x y | 1 [9007199254740992] | 2 [9007199254740993]"},
      {"x,y\n1,0.0\n2,1.000000000000000000e+00\n", "x y | 1 [0] | 2 [1]"},
      {"x,y\n1,5 kg\n2,10 kg\n", "x y | 1 [5 kg] | 2 [10 kg]"},
      {"x,y\n1,Yes\n2,yes\n3,No\n4,no.\n", "x y | 1 [Yes] | 2 [Yes] | 3 [No] | 4 [No]"},
      {"x,y\n1,0\n2,1\n3,True\n", "x y | 1 [0] | 2 [1] | 3 [1]"},
  });
  EXPECT_EQ(
      digest_of_training({"x,y\n1,1\n2,2\n3,1.10\n", "x;y\n4;1,0\n5;1,10\n6;1,1\n"}, classes).table,
      "x y | 1 [1] | 2 [2] | 3 [1.10] | 4 [1] | 5 [1.10] | 6 [1.1]");
  EXPECT_THAT(
      digest_of_training({"x,y\n" + rows_of(9000, "1,1 poor\n") + "2,2 fair\n3,3 good\n"}).table,
      EndsWith("| 1 [1 poor] | 2 [2 fair] | 3 [3 good]"));
  const std::string training = "x,y\n1,007\n2,1.1\n3,1.10\n";
  EXPECT_EQ(digest_of_scoring(training, "x,y\n1,7\n2,1.10\n", classes, true).table,
            "x y | 1 [007] | 2 [1.10]");
  EXPECT_THAT(digest_of_scoring(training, "x,y\n1,1.100\n", classes, true).table,
              HasSubstr("not one of the model's classes"));
  EXPECT_EQ(digest_of_scoring("x,y\n1,<=50K\n2,>50K\n", "x,y\n1,>50K.\n", "", true).table,
            "x y | 1 [>50K]");
  expect_refusals(1, {{"x,y\n1,AA\n2,Aa\n3,aa\n", "keep them apart with --objective multiclass"}});
  EXPECT_EQ(values_of({"1", "1", "True", "FALSE", "false", "false", "0"}),
            "[1] [1] [1] [false] [false] [false] [false]");
}

TEST(Columns, RowNumbersAreKnownByWhatTheyAre) {
  const auto table = [](const std::string& name, const auto& value_of, int rows = 200) {
    std::string file = "x," + name + ",y\n";
    for (int row = 0; row < rows; ++row) file += fmt::format("{},{},7\n", row % 3, value_of(row));
    return file;
  };
  const auto is_kept = [&](const std::string& name, const auto& value_of, int rows = 200) {
    const ForcedPieces pieces(256);
    return kept_names({table(name, value_of, rows)}) == "x " + name + " y";
  };
  const auto count = [](int row) { return row; };
  const auto shuffled = [](int row) { return row * 77 % 2003; };
  EXPECT_FALSE(is_kept("n", count));
  EXPECT_FALSE(is_kept("n", [](int row) { return 900 - row; }));
  EXPECT_FALSE(is_kept("n", [](int row) { return row + (row / 3 * 5); }));
  EXPECT_FALSE(is_kept("PassengerId", shuffled));
  EXPECT_FALSE(is_kept("Unnamed: 0", shuffled, 2000));
  EXPECT_FALSE(is_kept("id", [](int row) { return 1900 + row; }));
  EXPECT_EQ(kept_names({table("n", count), table("n", count)}), "x y");

  EXPECT_TRUE(is_kept("rank", shuffled));
  EXPECT_TRUE(is_kept("store_id", [&](int row) { return shuffled(row / 2); }));
  EXPECT_TRUE(is_kept("Jahr", [](int row) { return 1820 + row; }));
  EXPECT_TRUE(is_kept("at", [](int row) { return 1'760'000'000 + row; }));
  EXPECT_TRUE(is_kept("day", count));
  const auto skipping = [](int row) { return (9 * row) - (row % 4 == 1 ? 8 : 0); };
  EXPECT_TRUE(is_kept("area", [&](int row) { return 500 + skipping(row); }));
  EXPECT_FALSE(is_kept("n", skipping));
  EXPECT_TRUE(is_kept("depth", [](int row) { return 5 * row; }));
  EXPECT_TRUE(is_kept("size", [](int row) { return row - (row / 9); }));
  EXPECT_TRUE(is_kept("step", [](int row) { return row % 100; }));
  EXPECT_EQ(kept_names({"n,y\n" + rows_of(60, "{0},7\n")}), "n y");
}

TEST(Columns, AmountsAreReadAsSpreadsheetsWriteThem) {
  EXPECT_EQ(values_of({"30 inches", "1 inch"}), "30 1");
  EXPECT_EQ(values_of({"6 feet", "1 foot"}), "6 1");
  EXPECT_EQ(values_of({"2 Years", "1 year"}), "2 1");
  EXPECT_EQ(values_of({"2 boxes", "1 box"}), "2 1");
  EXPECT_EQ(values_of({" $ -   ", " $ 2.50 "}), "0 2.5");
  EXPECT_EQ(values_of({"- €", "2,50 €"}), "0 2.5");
  EXPECT_EQ(values_of({"₹3,23,456", "₹1,200"}), "323456 1200");
  EXPECT_EQ(values_of({"$3.125", "$3.375"}), "3.125 3.375");
  EXPECT_EQ(values_of({"Jan-70", "Feb-70"}), "0 31");
}

TEST(Columns, AmountsThatCouldBeOnTwoScalesAreRefused) {
  expect_refusals(1, {
                         {"x,y\n1.813 €,0.5\n259 €,7\n", "'1.813 €' may have a decimal point"},
                         {"x,y\n$1.200,7\n$950,7\n", "'$1.200' may have a decimal point"},
                         {"x,y\n\"30,5%\",0.5\n\"2,5%\",7\n", "'30,5%' has a decimal comma"},
                     });
  expect_tables({{"x,y\n1.813 €,7\n259 €,7\n", "x y | 1813 7 | 259 7", "thousands = '.'"}});
  const std::string percentages = "x,y\n30%,7\n0.5%,7\n";
  EXPECT_THAT(digest_of_scoring(percentages, "x\n0.3\n").table, HasSubstr("could be a fraction"));
  EXPECT_THAT(digest_of_training({percentages, "x,y\n0.3,7\n"}).table,
              HasSubstr("could be a fraction"));
}

TEST(Columns, IdentifiersThatFloat64JoinsAreCategories) {
  EXPECT_EQ(values_of({"100000000000000000", "100000000000000001"}),
            "[100000000000000000] [100000000000000001]");
  EXPECT_THAT(values_of({"100000000000000000", "100000000000000000", "200000000000000000"}),
              testing::Not(HasSubstr("[")));
}

TEST(Columns, StackedFilesMaySpellAClassDifferently) {
  const auto classes = [](const Names& files) {
    return digest_of_training(files, "objective = 'multiclass'").table;
  };
  const std::string first = "x,y\n1,0.5\n2,1.5\n3,7\n";
  EXPECT_EQ(classes({first, "x,y\n1,0.50\n2,1.50\n3,07\n"}), classes({first, first}));
  EXPECT_NE(classes({first, "x,y\n1,0.50\n2,0.5\n3,7\n"}),
            classes({first, "x,y\n1,0.5\n2,0.5\n3,7\n"}));
}

TEST(Columns, ARowOfTotalsIsKnownByItsSums) {
  expect_refusals(
      1,
      {
          {"c,y\na,3\nb,4\nTotal,7\n", "a row says 'Total', and its 'y' is the sum of the others"},
          {"c,x,y\nSum,$3.5,1\na,$1.5,3\nb,$2,4\n",
           "its 'x' is the sum of the others / remove the row"},
          {"x,y\n" + rows_of(20, "{1},7\n") + "Total,140\n", "remove the row of totals"},
      });
  EXPECT_THAT(digest_of_training({"c,y\na,9\n", "c,y\na,3\nb,4\nTotal,7\n"}).table,
              HasSubstr("is the sum"));
  expect_tables({{"c,y\nShell,3\nBP,4\nTotal,5\n", "c y | [Shell] 3 | [BP] 4 | [Total] 5"}});
}

TEST(Columns, AnExposureSuitsCountsAndAmounts) {
  const auto log_of = [](const std::string& rows) {
    return digest_of_training({"x,e,y\n" + rows}, "exposure = 'e'").log;
  };
  const std::string zeros = rows_of(50, "1,1,0\n");
  EXPECT_THAT(log_of(zeros + rows_of(30, "1,1,{1}\n")),
              HasSubstr("poisson (from the columns); the labels are whole"));
  EXPECT_THAT(log_of(rows_of(30, "1,1,2{0}0\n")), HasSubstr("objective: poisson"));
  EXPECT_THAT(log_of(zeros + "1,1,145.02\n"),
              HasSubstr("tweedie (from the columns); the labels are amounts"));
  EXPECT_THAT(log_of(zeros + rows_of(30, "1,1,2{0}0\n")), HasSubstr("objective: tweedie"));
  EXPECT_THAT(log_of(rows_of(30, "1,1,${1}\n")), HasSubstr("objective: tweedie"));
  EXPECT_THAT(log_of(rows_of(30, "1,1,{0}.5\n")), HasSubstr("objective: gamma"));
}

}  // namespace
}  // namespace boostbin::test
