// The command line itself: help, flags, configs and exit statuses.

#include <gmock/gmock.h>

#include "support/command.hpp"

namespace boostbin {
namespace {

using testing::HasSubstr;

TEST(Usage, PrintsTheVersion) {
  EXPECT_THAT(Workspace().output_of("--version"), HasSubstr("boostbin 0."));
}

}  // namespace
}  // namespace boostbin
