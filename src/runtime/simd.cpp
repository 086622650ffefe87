#include "runtime/simd.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <string_view>

#include "boostbin/error.hpp"

namespace boostbin {

void limit_simd_from_environment() {
  const char* variable = std::getenv("BOOSTBIN_SIMD");
  const std::string_view name = variable != nullptr ? variable : "";
  if (name.empty()) return;
  if (name != "avx2" && name != "sse4" && name != "baseline") {
    throw UsageError(fmt::format("BOOSTBIN_SIMD is '{}'", name),
                     "set it to avx2, sse4 or baseline, or unset it");
  }
  // A better target has a lower bit.
  const int64_t best = name == "avx2" ? HWY_AVX2 : name == "sse4" ? HWY_SSE4 : HWY_STATIC_TARGET;
  hwy::DisableTargets(best - 1);
}

}  // namespace boostbin
