#include "cpu/tiles.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "cpu/bundles.hpp"
#include "cpu/sparse_tile.hpp"
#include "runtime/parallel.hpp"

namespace boostbin::cpu {
namespace {

constexpr size_t rows_at_once = 1024;

bool needs_word(const Bundle& bundle) { return bundle.codes > 256; }

/// Turns bundles, those that need words first, into one dense tile.
class TileMaker {
 public:
  TileMaker(const BinMatrix& matrix, const SparseColumns& sparse, std::span<const Bundle> bundles)
      : matrix_(matrix), sparse_(sparse), bundles_(bundles) {}

  Tile make() && {
    DenseRows& rows = tile_.dense;
    rows.word_columns = std::ranges::count_if(bundles_, needs_word);
    rows.byte_columns = bundles_.size() - rows.word_columns;
    rows.stride = std::bit_ceil((2 * rows.word_columns) + rows.byte_columns + gradient_slot_bytes);
    tile_.row_cost = bundles_.size();
    tile_.cells = rows.byte_columns * byte_column_cells;
    for (uint32_t column = 0; column < bundles_.size(); ++column) {
      const bool is_word = column < rows.word_columns;
      first_cells_.push_back(is_word ? tile_.cells
                                     : (column - rows.word_columns) * byte_column_cells);
      if (is_word) tile_.cells += cells_for(bundles_[column], matrix_);
    }
    for (uint32_t column = 0; column < bundles_.size(); ++column) describe(column);
    rows.bytes = Buffer<uint8_t>(size_t{matrix_.rows} * rows.stride);
    rows.has_gradient_slots =
        Pager::active() == nullptr || !Pager::active()->is_paged(rows.bytes.data());
    expect_arrays(2 * tile_.features.size());
    parallel_ranges(matrix_.rows, rows_at_once,
                    [&](size_t begin, size_t end) { encode(begin, end); });
    return std::move(tile_);
  }

  /// A lone dense feature is read where it was filled, so it needs space for its empty top bins.
  static uint32_t cells_for(const Bundle& bundle, const BinMatrix& matrix) {
    if (!is_plain(bundle, matrix)) return bundle.codes;
    return matrix.features()[bundle.digits[0].features[0]].count;
  }

 private:
  static bool is_plain(const Bundle& bundle, const BinMatrix& matrix) {
    const FeatureBins& first = matrix.features()[bundle.digits[0].features[0]];
    return bundle.digits.size() == 1 && !first.sparse && first.count <= bundle.codes + 1;
  }

  void add_feature(uint32_t feature, uint32_t column, uint32_t first_cell) {
    const FeatureBins& bins = matrix_.features()[feature];
    tile_.features.push_back({feature, bins, column, first_cell, tile_.bins});
    tile_.bins += bins.count;
  }

  /// The cell that each of a digit's values counts towards, in new cells for its features.
  std::vector<uint32_t> add_digit(const Digit& digit, uint32_t column) {
    std::vector<uint32_t> targets(digit.radix, no_cell);
    for (const uint32_t feature : digit.features) {
      const FeatureBins& bins = matrix_.features()[feature];
      for (uint32_t value = bins.sparse ? 1 : 0; value < digit.radix; ++value) {
        const uint32_t bin = bins.sparse ? digit.entries[value - 1] - bins.first : value;
        if (bin < bins.count) targets[value] = tile_.cells + bin;
      }
      add_feature(feature, column, tile_.cells);
      tile_.cells += bins.count;
    }
    return targets;
  }

  void describe(uint32_t column) {
    const Bundle& bundle = bundles_[column];
    if (is_plain(bundle, matrix_)) {
      add_feature(bundle.digits[0].features[0], column, first_cells_[column]);
      return;
    }
    std::vector<std::vector<uint32_t>> targets;
    targets.reserve(bundle.digits.size());
    for (const Digit& digit : bundle.digits) targets.push_back(add_digit(digit, column));
    for (uint32_t code = 0; code < bundle.codes; ++code) {
      uint32_t rest = code;
      for (const std::vector<uint32_t>& digit_targets : targets) {
        const uint32_t target = digit_targets[rest % digit_targets.size()];
        if (target != no_cell) tile_.folds.push_back({first_cells_[column] + code, target});
        rest /= digit_targets.size();
      }
    }
  }

  /// Adds the bundle's code for each row from `first_row` on to `codes`.
  void add_codes(const Bundle& bundle, uint32_t first_row, std::span<Bin> codes) const {
    const Range rows{first_row, static_cast<uint32_t>(first_row + codes.size())};
    std::array<Bin, rows_at_once> bins;
    uint32_t unit = 1;
    for (const Digit& digit : bundle.digits) {
      if (!matrix_.features()[digit.features[0]].sparse) {
        matrix_.columns[digit.features[0]].read(first_row, std::span(bins).first(codes.size()));
        for (size_t row = 0; row < codes.size(); ++row) codes[row] += bins[row] * unit;
      }
      for (uint32_t value = 1; value <= digit.entries.size(); ++value) {
        sparse_.for_each_row(digit.entries[value - 1], rows,
                             [&](uint32_t row) { codes[row] += value * unit; });
      }
      unit *= digit.radix;
    }
  }

  void encode(size_t begin, size_t end) {
    DenseRows& rows = tile_.dense;
    const size_t stride = rows.stride;
    uint8_t* out = &rows.bytes[begin * stride];
    std::array<Bin, rows_at_once> codes;
    for (size_t column = 0; column < bundles_.size(); ++column) {
      const bool is_word = column < rows.word_columns;
      codes.fill(is_word ? first_cells_[column] - first_cells_[0] : 0);
      add_codes(bundles_[column], begin, std::span(codes).first(end - begin));
      for (size_t row = 0; row < end - begin; ++row) {
        out[row * stride] = codes[row];
        if (is_word) out[(row * stride) + 1] = codes[row] >> 8;
      }
      out += is_word ? 2 : 1;
    }
  }

  static constexpr uint32_t no_cell = ~uint32_t{0};

  const BinMatrix& matrix_;
  const SparseColumns& sparse_;
  std::span<const Bundle> bundles_;
  std::vector<uint32_t> first_cells_;
  Tile tile_;
};

/// How many of the bundles, from the front, fit one tile.
size_t fit_in_tile(std::span<const Bundle> bundles, const BinMatrix& matrix) {
  size_t bytes = 0;
  size_t word_cells = 0;
  const auto misfit = std::ranges::find_if(bundles, [&](const Bundle& bundle) {
    bytes += needs_word(bundle) ? 2 : 1;
    word_cells += needs_word(bundle) ? TileMaker::cells_for(bundle, matrix) : 0;
    return bytes > tile_code_bytes || word_cells > size_t{1} << 16;
  });
  return misfit - bundles.begin();
}

}  // namespace

std::vector<Tile> make_tiles(const Dataset& data, const SparseColumns& sparse) {
  const BinMatrix& matrix = data.bins;
  const Bundling bundling = bundle_features(data, sparse);
  std::vector<Tile> tiles;
  if (!bundling.unbundled.empty()) {
    tiles.push_back(make_sparse_tile(matrix, sparse, bundling.unbundled));
  }
  for (std::span<const Bundle> rest = bundling.bundles; !rest.empty();) {
    const size_t count = fit_in_tile(rest, matrix);
    tiles.push_back(TileMaker(matrix, sparse, rest.first(count)).make());
    rest = rest.subspan(count);
  }
  return tiles;
}

}  // namespace boostbin::cpu
