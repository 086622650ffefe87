#pragma once

// LightGBM's text, cut into its header, its trees and what follows them.

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace boostbin {

/// Keys and their values, as views of the text. What is absent or malformed throws `DataError`.
class LightgbmSection {
 public:
  void add(std::string_view key, std::string_view value) { values_.emplace(key, value); }

  [[nodiscard]] bool has(std::string_view key) const { return values_.contains(key); }
  [[nodiscard]] std::string_view text(std::string_view key) const;

  /// There must be exactly `count`.
  [[nodiscard]] std::vector<std::string_view> words(std::string_view key, size_t count) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view key, size_t count) const;
  [[nodiscard]] std::vector<int64_t> wholes(std::string_view key, size_t count, int64_t least,
                                            int64_t most) const;
  [[nodiscard]] int64_t whole(std::string_view key, int64_t least, int64_t most) const {
    return wholes(key, 1, least, most).front();
  }

 private:
  std::map<std::string_view, std::string_view> values_;
};

struct LightgbmSections {
  LightgbmSection header;
  std::vector<LightgbmSection> trees;
  /// The parameters of training, and the lines that Python and boostbin add.
  LightgbmSection trailer;
};

LightgbmSections lightgbm_sections(std::string_view text);

/// The pieces between `separator`s that are not empty.
std::vector<std::string_view> pieces_of(std::string_view text, char separator);

}  // namespace boostbin
