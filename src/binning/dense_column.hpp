#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "base/buffer.hpp"
#include "binning/bin.hpp"

namespace boostbin {

/// One feature's bin for every row, at 4, 8 or 16 bits, low bits first.
class DenseColumn {
 public:
  DenseColumn() = default;
  DenseColumn(uint32_t rows, uint32_t bin_count);

  [[nodiscard]] uint32_t bits() const { return bits_; }
  [[nodiscard]] std::span<const uint8_t> bytes() const { return bytes_; }

  [[nodiscard]] Bin at(size_t row) const {
    Bin word = 0;
    std::memcpy(&word, &bytes_[row * bits_ / 8], sizeof word);
    return static_cast<Bin>((word >> (row * bits_ % 8)) & ((1U << bits_) - 1));
  }

  /// Sets rows that were not set before. Threads may write different rows at once.
  void write(size_t first_row, std::span<const Bin> bins);
  void read(size_t first_row, std::span<Bin> bins) const;

 private:
  Buffer<uint8_t> bytes_;
  uint32_t bits_ = 0;
};

}  // namespace boostbin
