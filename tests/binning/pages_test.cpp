#include "binning/pages.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <random>

#include "boostbin/error.hpp"
#include "runtime/parallel.hpp"
#include "support/random_data.hpp"

namespace boostbin {
namespace {

constexpr uint32_t paged_queries = 9;

Dataset dataset_with_every_role(uint32_t rows) {
  Dataset data = test::random_dataset(rows, test::assorted_features(), 5);
  for (uint32_t row = 0; row < rows; ++row) {
    data.targets.weights.push_back(1.5F + static_cast<float>(row));
    data.targets.offsets.push_back(-0.25 * row);
    data.targets.groups.push_back(row % paged_queries);
    data.targets.events.push_back(row % 3 == 0 ? 1 : 0);
  }
  return data;
}

Dataset from_one_page(const CutMatrix& cuts, uint32_t rows, const std::string& page) {
  DatasetAssembler assembler(cuts, rows, {.classes = 2, .queries = paged_queries});
  assembler.add(page, 0);
  return std::move(assembler).finish();
}

void expect_rows_from(const Dataset& all, uint32_t begin, const Dataset& some) {
  for (uint32_t row = 0; row < some.bins.rows; ++row) {
    for (size_t feature = 0; feature < all.bins.features().size(); ++feature) {
      ASSERT_EQ(some.bins.at(row, feature), all.bins.at(begin + row, feature));
    }
    const auto targets_at = [](const Targets& targets, size_t at) {
      return std::tuple(targets.labels.at(at), targets.weights.at(at), targets.offsets.at(at),
                        targets.groups.at(at), targets.events.at(at));
    };
    ASSERT_EQ(targets_at(some.targets, row), targets_at(all.targets, begin + row));
  }
}

TEST(Pages, PagesOfAnySizeFromSeveralThreadsGiveTheRowsBack) {
  const Dataset all = dataset_with_every_role(301);
  for (const size_t piece : {1, 2, 7, 64, 301}) {
    DatasetAssembler assembler(all.bins.cuts, 301);
    with_threads(3, [&] {
      parallel_ranges(301, piece, [&](uint32_t begin, uint32_t end) {
        EXPECT_EQ(assembler.add(encode_page(all, begin, end), begin), end - begin);
        EXPECT_EQ(assembler.add(encode_page(all, end, end), end), 0);
      });
    });
    const Dataset back = std::move(assembler).finish();
    expect_rows_from(all, 0, back);
    EXPECT_TRUE(std::ranges::equal(back.bins.sparse.entries, all.bins.sparse.entries));
  }
}

TEST(Pages, AnyPartOfAnyPageIsThoseRowsAlone) {
  const Dataset all = dataset_with_every_role(40);
  std::mt19937 random(6);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<uint32_t> edges(4);
    for (uint32_t& edge : edges) edge = random() % 41;
    std::ranges::sort(edges);
    const uint32_t rows = edges[2] - edges[1];
    DatasetAssembler assembler(all.bins.cuts, rows);
    assembler.add(encode_page(all, edges[0], edges[3]), 0, edges[1] - edges[0],
                  edges[2] - edges[0]);
    const Dataset some = std::move(assembler).finish();
    ASSERT_EQ(some.bins.rows, rows);
    expect_rows_from(all, edges[1], some);
    EXPECT_EQ(encode_page(some, 0, rows), encode_page(all, edges[1], edges[2]));
  }
}

TEST(Pages, RolesWithNoColumnStayEmptyAndNoRowsNeedNoPage) {
  const Dataset all = test::random_dataset(5, {{}}, 7);
  const Dataset back = from_one_page(all.bins.cuts, 5, encode_page(all, 0, 5));
  EXPECT_EQ(back.targets.labels, all.targets.labels);
  EXPECT_TRUE(back.targets.weights.empty() && back.targets.groups.empty());
  EXPECT_TRUE(back.bins.sparse.row_starts.empty());
  EXPECT_EQ(DatasetAssembler(all.bins.cuts, 0).finish().bins.columns.size(), 1);
}

TEST(Pages, UnsoundRowsAreRefusedByName) {
  const auto expect_refused = [](const char* fault, const std::function<void(Dataset&)>& spoil) {
    Dataset data = dataset_with_every_role(30);
    spoil(data);
    EXPECT_THAT([&] { from_one_page(data.bins.cuts, 30, encode_page(data, 0, data.bins.rows)); },
                testing::ThrowsMessage<DataError>(testing::HasSubstr(fault)));
  };
  expect_refused("label", [](Dataset& data) { data.targets.labels[3] = 2; });
  expect_refused("label", [](Dataset& data) { data.targets.labels[3] = 0.5; });
  expect_refused("no labels", [](Dataset& data) { data.targets.labels.clear(); });
  expect_refused("weight", [](Dataset& data) { data.targets.weights[29] = 0; });
  expect_refused("offset", [](Dataset& data) { data.targets.offsets[0] = 1e31; });
  expect_refused("query", [](Dataset& data) { data.targets.groups[0] = paged_queries; });
  expect_refused("event", [](Dataset& data) { data.targets.events[0] = 2; });
  expect_refused("bin that",
                 [](Dataset& data) { data.bins.columns[7].write(4, std::vector<Bin>{17}); });
  expect_refused("stored bin", [](Dataset& data) { data.bins.sparse.entries[0] = 0; });
  expect_refused("two entries", [](Dataset& data) {
    std::ranges::fill(data.bins.sparse.entries, uint32_t{data.bins.sparse.entries[0]});
  });
  expect_refused("every row", [](Dataset& data) { data = dataset_with_every_role(29); });
  expect_refused("too many rows", [](Dataset& data) { data = dataset_with_every_role(31); });
}

TEST(Pages, AChangedPageIsRefusedOrStillInRange) {
  const Dataset all = dataset_with_every_role(11);
  const std::string page = encode_page(all, 0, 11);
  for (size_t size = 0; size < page.size(); size += 5) {
    EXPECT_THROW(from_one_page(all.bins.cuts, 11, page.substr(0, size)), DataError);
  }
  std::mt19937 random(8);
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string changed = page;
    changed[random() % page.size()] = static_cast<char>(random());
    try {
      const Dataset back = from_one_page(all.bins.cuts, 11, changed);
      for (size_t feature = 0; feature < back.bins.columns.size(); ++feature) {
        for (uint32_t row = 0; row < 11; ++row) {
          ASSERT_LT(back.bins.at(row, feature), back.bins.features()[feature].count);
        }
      }
      for (const uint32_t entry : back.bins.sparse.entries) {
        ASSERT_LT(entry, back.bins.cuts.total_bins());
      }
      ASSERT_THAT(back.targets.labels, testing::Each(testing::AnyOf(0, 1)));
    } catch (const DataError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace boostbin
