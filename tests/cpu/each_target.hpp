#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace boostbin::test {

/// Runs `body` once on each SIMD target that this machine has.
void on_each_target(auto&& body) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace boostbin::test
