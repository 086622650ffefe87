#pragma once

// Invariants. Bad input throws an `Error` written for the user; a broken invariant is our own bug.

#include <stdexcept>
#include <string>

namespace boostbin {

/// Thrown and not aborted on, since a library must not end its caller's process.
[[noreturn, gnu::cold]] inline void fail_check(const char* condition, const char* file, int line) {
  throw std::logic_error(std::string(file) + ':' + std::to_string(line) + ": '" + condition +
                         "' does not hold, which is a bug in boostbin");
}

}  // namespace boostbin

/// Holds in every build, so it belongs outside the loops over rows.
#define BOOSTBIN_CHECK(condition) \
  ((condition) ? void() : ::boostbin::fail_check(#condition, __FILE_NAME__, __LINE__))
