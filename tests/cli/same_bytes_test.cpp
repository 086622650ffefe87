// The same table and settings give the same model, however the run is arranged.

#include <gtest/gtest.h>

#include <string>

#include "base/random.hpp"
#include "cli/waves.hpp"
#include "support/command.hpp"

namespace boostbin {
namespace {

TEST(SameBytes, OnAnyThreadsTargetAndSource) {
  const Workspace space;
  space.write("d.csv", waves_csv(30'000));
  space.write("v.csv", waves_csv(3000, 2));
  for (const std::string job :
       {"--label hit --ignore y,grade --rounds 8",
        "--label grade --ignore hit --rounds 4 --max-leaves 20 --subsample 0.5 --weight y "
        "--colsample-node 0.7",
        "--label y --ignore hit,grade --rounds 8 --objective gamma --sampling gradient "
        "--subsample 0.2 --valid v.csv --early-stopping 2"}) {
    space.output_of("train --data d.csv --threads 1 --model one.bin " + job);
    for (const std::string start :
         {"boostbin train --data d.csv --threads 2", "boostbin train --data d.csv --threads 7",
          "boostbin train --data d.csv --threads 16", "cat d.csv | boostbin train --data -",
          "gzip -1 < d.csv | boostbin train --data /dev/stdin",
          "BOOSTBIN_SIMD=avx2 boostbin train --data d.csv",
          "BOOSTBIN_SIMD=sse4 boostbin train --data d.csv",
          "BOOSTBIN_SIMD=baseline boostbin train --data d.csv"}) {
      const Outcome outcome = space.shell(std::string(start).append(" --model other.bin ") + job);
      ASSERT_EQ(outcome.status, 0) << outcome;
      EXPECT_TRUE(space.read("other.bin") == space.read("one.bin")) << start << ' ' << job;
    }
  }
}

TEST(SameBytes, ACsvAndItsLibsvmPredictAlike) {
  constexpr uint32_t columns = 40;
  std::string csv = "label";
  std::string libsvm;
  for (uint32_t column = 1; column <= columns; ++column) csv += ",f" + std::to_string(column);
  for (uint32_t row = 0; row < 5000; ++row) {
    const RandomKey key(row);
    std::string cells;
    std::string entries;
    double label = key.unit(0);
    for (uint32_t column = 1; column <= columns; ++column) {
      const bool stored = key.unit(column) < 1.0 / column;
      const double value = column % 2 == 0 ? 1 : key.unit(100 + column) - 0.3;
      cells += stored ? ',' + std::to_string(value) : ",0";
      if (stored) entries += ' ' + std::to_string(column) + ':' + std::to_string(value);
      if (stored) label += value * (column % 5);
    }
    csv += '\n' + std::to_string(label) + cells;
    libsvm += std::to_string(label) + entries + '\n';
  }
  const Workspace space;
  space.write("d.csv", csv);
  space.write("d.svm", libsvm);
  const std::string job = " --rounds 20 --colsample-tree 0.8 --subsample 0.8";
  space.output_of("train --data d.csv --label label --model csv.bin" + job);
  space.output_of("train --data d.svm --model svm.bin" + job);
  const std::string expected = space.output_of("predict csv.bin d.csv");
  EXPECT_TRUE(space.output_of("predict svm.bin d.svm") == expected);
  EXPECT_TRUE(space.output_of("predict svm.bin d.csv") == expected);
  EXPECT_TRUE(space.output_of("predict csv.bin d.svm") == expected);
}

}  // namespace
}  // namespace boostbin
