#pragma once

// Small files, each with what the reader should make of it.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "read/digest.hpp"

namespace boostbin::test {

struct Case {
  std::string file;
  /// The whole digest, or a part of a refusal or of the log.
  std::string expected;
  std::string config;
};
using Cases = std::initializer_list<Case>;

inline void expect_tables(Cases cases) {
  for (const auto& [file, table, config] : cases) {
    EXPECT_EQ(digest_of_training({file}, config).table, table) << file;
  }
}

inline void expect_refusals(int status, Cases cases) {
  for (const auto& [file, cause, config] : cases) {
    EXPECT_THAT(digest_of_training({file}, config).table,
                testing::AllOf(testing::StartsWith(fmt::format("refused {}", status)),
                               testing::HasSubstr(cause)));
  }
}

/// `pattern` once for each number below `count`, which `{0}` stands for. `{1}` is its last digit.
inline std::string rows_of(int count, std::string_view pattern) {
  std::string rows;
  for (int row = 0; row < count; ++row) rows += fmt::format(fmt::runtime(pattern), row, row % 10);
  return rows;
}

}  // namespace boostbin::test
