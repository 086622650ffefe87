#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "read/bytes/byte_source.hpp"

namespace boostbin {

/// Rewrites a text as it is read.
class TextFilter {
 public:
  TextFilter() = default;
  TextFilter(const TextFilter&) = delete;
  TextFilter& operator=(const TextFilter&) = delete;
  virtual ~TextFilter() = default;

  /// Fills the empty `output` from the start of `input`, and returns the bytes that it used. The
  /// others come again, with what follows them.
  virtual size_t convert(std::string_view input, bool is_last, std::string& output) = 0;
};

/// `start` has already been taken from `source`. A `DataError` of the filter is thrown once all
/// the text before it has been read.
std::unique_ptr<ByteSource> filtered(std::unique_ptr<ByteSource> source, std::string start,
                                     std::unique_ptr<TextFilter> filter);

}  // namespace boostbin
