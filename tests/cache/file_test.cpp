#include "cache/file.hpp"

#include <gmock/gmock.h>
#include <xxhash.h>

#include <cmath>
#include <cstring>
#include <random>

#include "binning/pages.hpp"
#include "boostbin/error.hpp"
#include "runtime/parallel.hpp"
#include "support/command.hpp"
#include "support/random_data.hpp"

namespace boostbin {
namespace {

CacheHeader header_for(const Dataset& data) {
  Schema schema;
  for (const FeatureBins& bins : data.bins.features()) {
    Column& column = schema.columns.emplace_back(Column{std::to_string(bins.first)});
    if (!bins.categorical) continue;
    column.type = ColumnType::category;
    const size_t categories = data.bins.cuts.category_bins(schema.columns.size() - 1).size();
    for (size_t code = 0; code < categories; ++code) {
      column.categories.push_back(std::to_string(100'000 + code));
    }
  }
  return describe_cache({}, schema, data);
}

TEST(CacheFile, ReadsAnyRangeOfRowsFromOnlyTheirPages) {
  constexpr uint32_t rows = 90'001;
  const Dataset all = test::random_dataset(rows, test::assorted_features(), 1);
  const Workspace workspace;
  write_cache(header_for(all), all, workspace.path("d.bins"));
  std::string bytes = workspace.read("d.bins");
  ++bytes.back();
  workspace.write("d.bins", bytes);

  const CacheFile cache(workspace.path("d.bins"));
  const std::vector<CachePage>& pages = cache.header().pages;
  ASSERT_GE(pages.size(), 3);
  EXPECT_NEAR(pages[0].bytes, 1 << 20, 1 << 10);
  const uint32_t second = pages[0].rows;
  const uint32_t last = rows - pages.back().rows;
  with_threads(3, [&] {
    for (const auto& [begin, end] : {std::pair{0U, last},
                                     {0, 0},
                                     {rows, rows},
                                     {3, 4},
                                     {second, second + 1},
                                     {second - 1, last - 1}}) {
      const Dataset some = cache.read(begin, end);
      EXPECT_TRUE(encode_page(some, 0, some.bins.rows) == encode_page(all, begin, end)) << begin;
    }
    EXPECT_THROW(static_cast<void>(cache.read(last, last + 1)), DataError);
  });
}

TEST(CacheFile, KeepsWhichCategoriesShareTheMissingBin) {
  std::vector<uint32_t> category_rows(65'540, 5);
  category_rows[7] = category_rows[60'000] = 1;
  Dataset data{.targets = {.labels = {0}}};
  data.bins.cuts.add_categorical(category_rows);
  data.bins.rows = 1;
  CacheHeader header = header_for(data);
  header.pages = {{.rows = 1, .bytes = 100}};
  const CacheHeader back = decode_cache_header(encode_cache_header(header), "");
  EXPECT_TRUE(std::ranges::equal(back.cuts.category_bins(0), header.cuts.category_bins(0)));
}

TEST(CacheFile, AChangedHeaderWithARightChecksumIsRefusedOrStillFitsItsRows) {
  const std::string sound = read_whole_file(source_path("tests/cache/version-1/rows.bins"));
  uint64_t length = 0;
  std::memcpy(&length, &sound[cache_prefix_bytes - 8], 8);
  const Workspace workspace;
  std::mt19937 random(2);
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string bytes = sound;
    bytes[random() % length] = static_cast<char>(random());
    const uint64_t checksum = XXH3_64bits(bytes.data(), length - 8);
    std::memcpy(&bytes[length - 8], &checksum, 8);
    workspace.write("d.bins", bytes);
    try {
      const CacheFile cache(workspace.path("d.bins"));
      const Dataset data = cache.read(0, cache.header().rows);
      ASSERT_EQ(data.targets.labels.size(), 60);
      ASSERT_EQ(data.bins.columns.size(), cache.header().schema.columns.size());
    } catch (const DataError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 400);
}

// The file is never made again. rows.csv, beside it, is the table that it came from.
TEST(CacheFile, FormatVersionOneHoldsWhatItsTableDid) {
  const CacheFile cache(source_path("tests/cache/version-1/rows.bins"));
  const CacheHeader& header = cache.header();
  EXPECT_EQ(header.objective, ObjectiveKind::binary);
  EXPECT_EQ(header.max_bins, 64);
  EXPECT_EQ(*header.columns.label, "sold");
  EXPECT_EQ(*header.columns.offset, "shift");
  EXPECT_THAT(*header.columns.ignore, testing::ElementsAre("note"));
  EXPECT_THAT(header.schema.classes, testing::ElementsAre("no", "yes"));
  EXPECT_THAT(header.schema.columns[1].categories, testing::ElementsAre("blue", "green", "red"));
  EXPECT_EQ(header.schema.date_format, "%d/%m/%Y");
  ASSERT_EQ(header.rows, 60);
  const auto [bins, targets] = cache.read(0, 60);
  ASSERT_EQ(bins.features().size(), 19);
  EXPECT_TRUE(bins.features()[3].sparse);
  for (uint32_t row = 0; row < 60; ++row) {
    const uint32_t size = row * 7 % 23;
    EXPECT_EQ(bins.at(row, 0), bins.cuts.bin(0, row % 11 == 0 ? NAN : static_cast<float>(size)));
    EXPECT_EQ(bins.at(row, 1), 2 - (row % 3));
    EXPECT_EQ(bins.at(row, 2), row % 28);
    for (uint32_t rare = 0; rare < 16; ++rare) {
      EXPECT_EQ(bins.at(row, 3 + rare), row % 20 == rare ? 1 + (row % 3) : 0);
    }
    EXPECT_EQ(targets.labels[row], size + (5 * (row % 3)) > 14 ? 1 : 0);
    EXPECT_EQ(targets.weights[row], 1 + (row % 2));
    EXPECT_EQ(targets.offsets[row], (row % 4) / 4.0);
  }
}

}  // namespace
}  // namespace boostbin
