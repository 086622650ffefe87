// What the program takes from the process that starts it.

#include <gmock/gmock.h>

#include "support/command.hpp"

namespace boostbin {
namespace {

TEST(Environment, OmpNumThreadsSetsTheDefaultThreads) {
  const Workspace folder;
  EXPECT_THAT(folder.shell("OMP_NUM_THREADS=1 boostbin devices").output,
              testing::HasSubstr(" 1 thread;"));
  EXPECT_THAT(folder.shell("OMP_NUM_THREADS=5,2 boostbin devices").output,
              testing::HasSubstr(" 5 threads;"));
}

TEST(Environment, AMemoryLimitWorksUnderALimitOnAddresses) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under ulimit -v";
#endif
  const Workspace folder;
  const std::string train =
      "boostbin train --label delayed --rounds 3 --data " + source_path("data/flights-train.csv");
  const Outcome outcome = folder.shell(train + " --model plain.bin && ulimit -v 2000000 && " +
                                       train + " --memory-limit 200MB");
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(folder.read("model.bin"), folder.read("plain.bin"));
}

}  // namespace
}  // namespace boostbin
