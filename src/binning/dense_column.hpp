#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "binning/bin.hpp"
#include "runtime/buffer.hpp"

namespace boostbin {

template <uint32_t Bits>
Bin packed_bin(const uint8_t* bytes, size_t row) {
  if constexpr (Bits == 4) return (bytes[row / 2] >> (4 * (row % 2))) & 15;
  if constexpr (Bits == 8) return bytes[row];
  Bin bin = 0;
  std::memcpy(&bin, bytes + (2 * row), sizeof bin);
  return bin;
}

/// One feature's bin for every row, at 4, 8 or 16 bits, low bits first.
class DenseColumn {
 public:
  DenseColumn() = default;
  DenseColumn(uint32_t rows, uint32_t bin_count);

  static uint32_t bits_for(uint32_t bin_count);
  [[nodiscard]] uint32_t bits() const { return bits_; }
  [[nodiscard]] std::span<const uint8_t> bytes() const { return bytes_; }

  [[nodiscard]] Bin at(size_t row) const {
    if (bits_ == 4) return packed_bin<4>(bytes_.data(), row);
    return bits_ == 8 ? packed_bin<8>(bytes_.data(), row) : packed_bin<16>(bytes_.data(), row);
  }

  /// Sets rows that were not set before. Threads may write different rows at once.
  void write(size_t first_row, std::span<const Bin> bins);
  void read(size_t first_row, std::span<Bin> bins) const;

 private:
  Buffer<uint8_t> bytes_;
  uint32_t bits_ = 0;
};

}  // namespace boostbin
