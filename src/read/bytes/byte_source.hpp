#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace boostbin {

/// Bytes in order.
class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  /// Fills `into`, but for the end or a slow pipe, which may give nothing at all.
  virtual size_t read(std::span<char> into) = 0;
  [[nodiscard]] virtual bool ended() const = 0;
};

constexpr size_t magic_bytes = 4;

/// Whether bytes that start with `magic` are gzip or zstd.
bool is_compressed(std::string_view magic);

/// The text of compressed bytes, of which `start` has already been taken from `source`.
std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> source, std::string_view start,
                                       const std::string& name);

}  // namespace boostbin
