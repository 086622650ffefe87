#pragma once

namespace boostbin {

/// Switches off the SIMD targets above the one that the environment variable BOOSTBIN_SIMD names,
/// if it is set. Only speed depends on it. Call it before any SIMD code runs.
void limit_simd_from_environment();

}  // namespace boostbin
