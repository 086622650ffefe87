// Tables through the real binary: published habits, compression, limits, and faults of other tools.

#include <fmt/core.h>

#include "cli/shop.hpp"

namespace boostbin {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

/// One tree that fits a tiny table exactly.
constexpr const char* memorise = "train --label y --objective squared --rounds 1 --eta 1 --l2 0";

void expect_scores(const std::string& csv, const std::vector<double>& expected) {
  EXPECT_THAT(numbers_in(csv), Pointwise(DoubleNear(1e-2), expected));
}

TEST(Input, AHeaderIsNeverARow) {
  const Workspace folder;
  EXPECT_THAT(folder.run(memorise, "a,y\n1,0\n2,1\n").errors, HasSubstr("data: 2 rows"));
  expect_scores(folder.output_of("predict model.bin", "a\n1\n2\n"), {0, 1});
  EXPECT_THAT(folder.run("predict model.bin", "a\n1\na\n"), is_refusal(1, ":3: column 'a'"));
}

TEST(Input, AnEmptyFieldIsMissingAndNotZero) {
  const Workspace folder;
  const std::string table = "y,a,b\n0,0,0\n4,,0\n8,0,\n";
  folder.output_of(memorise, table);
  expect_scores(folder.output_of("predict model.bin", table), {0, 4, 8});
}

TEST(Input, AHeaderMayStartLikeParquet) {
  const Workspace folder;
  const std::string table = "PAR1\ty\n1\t0\n2\t6\n";
  folder.output_of(memorise, table);
  expect_scores(folder.output_of("predict model.bin", table), {0, 6});
}

TEST(Input, AnIgnoredColumnIsNeverParsed) {
  const Workspace folder;
  const std::string table = "id,a,y\nx\xff,1,0\n\"1,5\",2,6\n";
  folder.output_of(memorise + std::string(" --ignore id"), table);
  expect_scores(folder.output_of("predict model.bin", table), {0, 6});
}

TEST(Input, SeventeenDigitsBesideAThresholdFallOnTheRightSide) {
  const Workspace folder;
  folder.output_of(memorise, "a,y\n1,0\n1.0000001,6\n");
  // The two float64 values on either side of the point at which float32 starts to round up.
  expect_scores(
      folder.output_of("predict model.bin", "a\n1.0000000596046448\n1.0000000596046450\n"), {0, 6});
}

TEST(Input, SparseAndDenseFormsGiveOneModelWhichKnowsWhatAbsenceMeans) {
  const Workspace folder;
  const std::string sparse = "0 0:1 2:3\n4 0:1 1:0 2:3\n8 0:1 1:5 2:3\n";
  folder.output_of(memorise + std::string(" --model dense"),
                   "y,f0,f1,f2\n0,1,0,3\n4,1,0,3\n8,1,5,3");
  folder.output_of(memorise, sparse);
  EXPECT_TRUE(folder.read("model.bin") == folder.read("dense"));
  expect_scores(folder.output_of("predict model.bin", sparse), {2, 2, 8});
  folder.output_of(memorise + std::string(" --absent missing"), sparse);
  expect_scores(folder.output_of("predict model.bin", sparse), {0, 4, 8});
}

TEST(Input, AMissingLabelIsAnErrorOrIsSkippedAsIfItsRowWereNotThere) {
  const Workspace folder;
  const std::string table = "a,y\nodd,NaN\n1,5\n2,6\n";
  EXPECT_THAT(folder.run(memorise, table), is_refusal(1, ":2: column 'y': the label is missing"));
  folder.output_of(memorise + std::string(" --bad-rows skip --model skipped"), table);
  folder.output_of(memorise, "a,y\n1,5\n2,6\n");
  EXPECT_TRUE(folder.read("model.bin") == folder.read("skipped"));
}

TEST(Input, ConstantLabelsGiveAConstantAndAWarning) {
  const Workspace folder;
  EXPECT_THAT(folder.run("train --label y", "a,y\n1,1\n2,1\n").errors, HasSubstr("be constant"));
  expect_scores(folder.output_of("predict model.bin", "a\n1\n9\n"), {1, 1});
}

TEST(Input, HabitsOfPublishedFilesGiveTheCleanModel) {
  const Workspace folder;
  folder.write("clean.csv", shop_table());
  folder.output_of("train --data clean.csv --label sold --rounds 5 --model clean");
  for (const std::string habit : {
           // R's write.csv, with and without a name for the row numbers.
           R"(sed -E 's/[a-z]+/"&"/g' | awk '{ print "\"" (NR > 1 ? NR - 1 : "") "\"," $0 }')",
           R"(awk '{ print "\"" (NR > 1 ? NR : "rowid") "\"," $0 }')",
           R"(awk '{ print $0 "," (NR > 1 ? "\"P" NR ", Mr. X\"" : "Name") }')",
           R"(sed -E 's/[a-z]+/"&"/g; s/,/;/g; s/$/\r/')",
           R"(sed '1i |A remark' | sed 's/,/, /g')",
       }) {
    const Outcome outcome =
        folder.shell("< clean.csv " + habit + " | boostbin train --label sold --rounds 5");
    ASSERT_EQ(outcome.status, 0) << outcome;
    EXPECT_TRUE(folder.read("model.bin") == folder.read("clean")) << habit;
  }
}

TEST(Input, AHeadlessTestFileIsScoredAndAnUnknownLabelIsNamed) {
  const Workspace folder;
  folder.output_of("train --label c3 --rounds 2", "39, Clerk, low\n50, ?, high\n");
  const std::string test = "|A remark\n25, Clerk, low.\n38, ?, high.\n";
  EXPECT_EQ(lines_of(folder.output_of("predict model.bin", test)).size(), 3U);
  EXPECT_EQ(folder.output_of("eval model.bin", test),
            folder.output_of("eval model.bin", "25, Clerk, low\n38, ?, high\n"));
  EXPECT_THAT(folder.run("eval model.bin --bad-rows skip", "25, Clerk, poor\n"),
              is_refusal(1, "the label 'poor' is not one of the model's classes: 'high', 'low'"));
}

TEST(Input, CompressedFilesAreReadWholeOrNotAtAll) {
  const Shop shop;
  const std::string scores = shop.output_of("predict model.bin shop.csv");
  for (const std::string tool : {"gzip", "zstd"}) {
    // Two frames, as parallel compressors write.
    ASSERT_EQ(
        shop.shell("pack=" + tool +
                   "; { head -c 99 shop.csv | $pack; tail -c +100 shop.csv | $pack; } > packed")
            .status,
        0);
    std::string packed = shop.read("packed");
    EXPECT_EQ(shop.output_of("predict model.bin packed"), scores);
    EXPECT_EQ(shop.shell("cat packed | boostbin predict model.bin").output, scores);
    for (const size_t size : {size_t{5}, packed.size() / 2, packed.size() - 4, packed.size() - 1}) {
      for (const char* command : {"predict model.bin", "train --label price --rounds 1"}) {
        EXPECT_THAT(shop.run(command, packed.substr(0, size)), is_refusal(1, "is cut off")) << size;
      }
    }
    packed[packed.size() - 20] ^= 1;
    EXPECT_THAT(shop.run("predict model.bin", packed), is_refusal(1, "the compressed data"));
  }
}

TEST(Input, CompressedFilesMayBePaddedOrHaveALongWindow) {
  const Shop shop;
  const std::string scores = shop.output_of("predict model.bin shop.csv");
  for (const std::string pack : {"{ gzip; head -c 100000 /dev/zero; }",
                                 "{ zstd; head -c 512 /dev/zero; }", "zstd --long=31"}) {
    EXPECT_EQ(shop.shell("cat shop.csv | " + pack + " > packed; boostbin predict model.bin packed")
                  .output,
              scores)
        << pack;
  }
  EXPECT_THAT(
      shop.shell(
          "{ gzip < shop.csv; head -c 9 /dev/zero; echo more; } | boostbin predict model.bin"),
      is_refusal(1, "is damaged"));
}

TEST(Input, EveryCommandTakesTheEncodingAndTheQuote) {
  const Workspace folder;
  folder.write("shop.csv", shop_table());
  folder.shell(
      "sed -i 's/red/ré/' shop.csv; sed \"s/,/','/g; s/.*/'&'/\" shop.csv | iconv -f utf-8 -t "
      "utf-16 | gzip > odd");
  const std::string keys = " --encoding utf-16 --quote \"'\"";
  for (const std::string command :
       {"train --label price --rounds 3 --data ", "bin --label price --output cache --data ",
        "cv --label price --rounds 3 --data ", "predict --keep colour model.bin ",
        "eval model.bin ", "explain model.bin "}) {
    const auto result = [&](const std::string& file, const std::string& more) {
      const std::string output = folder.output_of(fmt::format("{}{}{}", command, file, more));
      return output + folder.read("model.bin");
    };
    const std::string expected = result("shop.csv", "");
    EXPECT_TRUE(result("odd", keys) == expected) << command;
  }
  EXPECT_EQ(
      folder
          .shell("gzip -dc < odd | { head -c 101; sleep 0.1; cat; } | boostbin predict model.bin" +
                 keys)
          .output,
      folder.output_of("predict model.bin shop.csv"));
}

TEST(Input, WithoutQuotingAKeptCellKeepsItsQuotes) {
  const Workspace folder;
  folder.output_of(memorise, "a,y\n1,0\n2,6\n");
  EXPECT_THAT(lines_of(folder.output_of("predict model.bin --quote none --keep title",
                                        "a\ttitle\n1\t\"Open\n2\t\"Up\"\n")),
              testing::ElementsAre("title,prediction", testing::StartsWith(R"("""Open",)"),
                                   testing::StartsWith(R"("""Up""",)")));
}

// Only the last column tells the labels apart, and its rows lie past cell 2^32.
TEST(Limits, RowsTimesColumnsNeverWrap) {
  std::string table;
  for (int row = 0; row < 70'000; ++row) table += "0 " + std::to_string(row) + ":1\n";
  for (int row = 0; row < 100; ++row) table += "8 70000:1\n";
  const Workspace folder;
  folder.output_of(memorise, table);
  expect_scores(folder.output_of("predict model.bin", "0 69999:1\n0 70000:1\n"), {0, 8});
}

// AddressSanitizer cannot start under a limit on address space.
#ifndef __SANITIZE_ADDRESS__
Outcome train_in_little_memory(const std::string& table, const std::string& flags = "") {
  return Workspace().shell("{ " + table + "; } > table 2> noise; ulimit -v 400000; " +
                           "boostbin train --data table --label y --rounds 1 --threads 64 " +
                           flags);
}

TEST(Limits, AreNamedEvenInLittleMemory) {
  for (const auto& [table, cause] : std::vector<std::pair<std::string, std::string>>{
           {"echo -n y,; seq -s , 1000001", ":1: there are more columns than the limit of 1000000"},
           {"echo -n y; head -c 30M /dev/zero | tr '\\0' ,", "more columns than the limit"},
           {"echo y,a; head -c 40M /dev/zero | tr '\\0' x", "longer than the limit of 32 MiB"},
           {"echo y,a; yes 1,2 | head -n 99999; echo '1,\"'; yes 1,2 | head -c 40M",
            ":100001: the line is longer than the limit of 32 MiB"},
           {"echo y,a; echo -n 1,; head -c 2M /dev/zero | tr '\\0' x", "the limit of 1 MiB"},
           {"echo y,a; seq 1000001 | sed 's/^/1,k/;p'", "categories are past the limit of 1000000"},
           {"echo a,y; seq 10001 | sed 's/^/1,k/'", "more classes than the limit of 10000"},
           {"echo 1 4000000000:1", "an index from 0 to 2147483647"},
       }) {
    EXPECT_THAT(train_in_little_memory(table), is_refusal(1, cause));
  }
  EXPECT_THAT(train_in_little_memory("echo 1 1:1", "--max-depth 100000"), is_refusal(2, "depth"));
  EXPECT_THAT(train_in_little_memory("echo 1 1:1", "/dev/zero"), is_refusal(2, "at most 4 MiB"));
}

TEST(Limits, TheLargestIndexCostsNoMemory) {
  EXPECT_EQ(train_in_little_memory("echo 1 2147483647:1; echo 0 1:1").status, 0);
}

// The scores alone are 2^32 and a few, which a 32-bit count would take for a few.
TEST(Limits, RowsTimesClassesNeverWrap) {
  EXPECT_THAT(train_in_little_memory("echo a,y; seq 524289 | awk '{ print \"1,k\" $1 % 8192 }'"),
              AllOf(is_refusal(3, "not enough memory"), is_refusal(3, "use fewer")));
}
#endif

}  // namespace
}  // namespace boostbin
