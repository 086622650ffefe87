#include "predict/sweep_kernel.hpp"

#include "predict/tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "predict/sweep_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using SweepBytes = hn::CappedTag<int8_t, 64>;

size_t sweep_width() { return hn::Lanes(SweepBytes()); }

using SweepCells = hn::CappedTag<float, search_width>;
using SweepRanks = hn::RebindToSigned<SweepCells>;

/// One cell meets a whole block at once. That needs no gathers, which many processors run slowly.
void search_ranks(std::span<const float> cells, std::span<const SearchLevel> levels, Ranks& ranks) {
  const SweepCells floats;
  ranks.fill(0);
  for (const SearchLevel& level : levels) {
    const SearchBlock* const blocks = level.data();
    for (size_t row = 0; row < cells.size(); ++row) {
      const auto cell = hn::Set(floats, cells[row]);
      const float* const limits = blocks[ranks[row]].limits.data();
      size_t rank = ranks[row] * search_width;
      for (size_t first = 0; first < search_width; first += hn::Lanes(floats)) {
        rank += hn::CountTrue(floats, hn::Gt(cell, hn::Load(floats, limits + first)));
      }
      ranks[row] = static_cast<int32_t>(rank);
    }
  }
}

void narrow_ranks(std::span<const float> cells, const Ranks& ranks, int32_t part,
                  bool missing_goes_right, ByteColumn& column) {
  static_assert(Tile::group_rows % search_width == 0);
  const SweepRanks wholes;
  const hn::Rebind<int8_t, SweepRanks> bytes;
  const auto shift = hn::Set(wholes, lowest_byte - (part * thresholds_per_part));
  const auto missing_byte =
      hn::Set(wholes, lowest_byte + (missing_goes_right ? thresholds_per_part : 0));
  for (size_t row = 0; row < cells.size(); row += hn::Lanes(wholes)) {
    const auto cell = hn::LoadU(SweepCells(), &cells[row]);
    const auto byte = hn::IfThenElse(hn::RebindMask(wholes, hn::Eq(cell, cell)),
                                     hn::Add(hn::LoadU(wholes, &ranks[row]), shift), missing_byte);
    // Demotion saturates, which is right for a rank outside this part.
    hn::StoreU(hn::DemoteTo(bytes, byte), bytes, &column.rows[row]);
  }
}

void add_leaf_vectors(std::span<const uint32_t> ends, const float* const* by_node, size_t classes,
                      double* sums) {
  const hn::ScalableTag<double> doubles;
  const hn::Rebind<float, decltype(doubles)> floats;
  for (const uint32_t end : ends) {
    const float* const values = by_node[end];
    size_t output = 0;
    for (; output + hn::Lanes(doubles) <= classes; output += hn::Lanes(doubles)) {
      const auto some = hn::PromoteTo(doubles, hn::LoadU(floats, values + output));
      hn::StoreU(hn::Add(hn::LoadU(doubles, sums + output), some), doubles, sums + output);
    }
    for (; output < classes; ++output) sums[output] += values[output];
    sums += classes;
  }
}

#if HWY_TARGET == HWY_SCALAR

void sweep_steps(std::span<const SweepStep> steps, const CategoryTable* tables,
                 const int8_t* const* columns, size_t rows, int8_t* places) {
  for (size_t row = 0; row < rows; ++row) {
    int8_t& place = places[row];
    for (const SweepStep& step : steps) {
      const int8_t byte = columns[step.column][row];
      const bool right =
          step.table == 0 ? static_cast<int8_t>(byte + step.shift) > static_cast<int8_t>(step.limit)
                          : (tables[step.table - 1][byte] & columns[step.column + 1][row]) != 0;
      if (right && place == static_cast<int8_t>(step.from)) place = static_cast<int8_t>(step.to);
    }
  }
}

#else

void sweep_steps(std::span<const SweepStep> steps, const CategoryTable* tables,
                 const int8_t* const* columns, size_t rows, int8_t* places) {
  const SweepBytes bytes;
  const size_t lanes = hn::Lanes(bytes);
  const auto spread = [&](uint32_t word) HWY_ATTR {
    return hn::BitCast(bytes, hn::Set(hn::Repartition<uint32_t, SweepBytes>(), word));
  };
  // Four registers of rows share the cost of reading each step, and hide each other's latency.
  for (size_t first = 0; first < rows; first += 4 * lanes) {
    const auto load = [&](const int8_t* column, size_t quarter)
                          HWY_ATTR { return hn::LoadU(bytes, column + first + (quarter * lanes)); };
    auto places0 = load(places, 0);
    auto places1 = load(places, 1);
    auto places2 = load(places, 2);
    auto places3 = load(places, 3);
    for (const SweepStep& step : steps) {
      const auto from = spread(step.from);
      const auto to = spread(step.to);
      const auto move = [&](auto goes_right) HWY_ATTR {
        places0 = hn::IfThenElse(hn::And(hn::Eq(places0, from), goes_right(0)), to, places0);
        places1 = hn::IfThenElse(hn::And(hn::Eq(places1, from), goes_right(1)), to, places1);
        places2 = hn::IfThenElse(hn::And(hn::Eq(places2, from), goes_right(2)), to, places2);
        places3 = hn::IfThenElse(hn::And(hn::Eq(places3, from), goes_right(3)), to, places3);
      };
      const int8_t* const column = columns[step.column];
      if (step.table != 0) {
        const auto table =
            hn::LoadDup128(bytes, reinterpret_cast<const int8_t*>(tables[step.table - 1].data()));
        move([&](size_t quarter) HWY_ATTR {
          const auto byte = hn::TableLookupBytes(table, load(column, quarter));
          return hn::Ne(hn::And(byte, load(columns[step.column + 1], quarter)), hn::Zero(bytes));
        });
      } else {
        const auto limit = spread(step.limit);
        const auto shift = spread(step.shift);
        move([&](size_t quarter)
                 HWY_ATTR { return hn::Gt(hn::Add(load(column, quarter), shift), limit); });
      }
    }
    hn::StoreU(places0, bytes, places + first);
    hn::StoreU(places1, bytes, places + first + lanes);
    hn::StoreU(places2, bytes, places + first + (2 * lanes));
    hn::StoreU(places3, bytes, places + first + (3 * lanes));
  }
}

#endif

}  // namespace boostbin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin {

HWY_EXPORT(sweep_width);
HWY_EXPORT(search_ranks);
HWY_EXPORT(narrow_ranks);
HWY_EXPORT(sweep_steps);
HWY_EXPORT(add_leaf_vectors);

void rank_cells(std::span<const float> cells, std::span<const SearchLevel> levels, Ranks& ranks) {
  HWY_DYNAMIC_DISPATCH(search_ranks)(cells, levels, ranks);
}

void encode_ranks(std::span<const float> cells, const Ranks& ranks, int32_t part,
                  bool missing_goes_right, ByteColumn& column) {
  HWY_DYNAMIC_DISPATCH(narrow_ranks)(cells, ranks, part, missing_goes_right, column);
}

void add_class_values(std::span<const uint32_t> ends, const float* const* by_node, size_t classes,
                      double* sums) {
  HWY_DYNAMIC_DISPATCH(add_leaf_vectors)(ends, by_node, classes, sums);
}

size_t sweep_lanes() { return HWY_DYNAMIC_DISPATCH(sweep_width)(); }

void run_sweep(std::span<const SweepStep> steps, const CategoryTable* tables,
               const SweepColumns& columns, size_t rows, uint8_t* places) {
  auto* const signed_places = reinterpret_cast<int8_t*>(places);
  HWY_DYNAMIC_DISPATCH(sweep_steps)(steps, tables, columns.starts(), rows, signed_places);
}

}  // namespace boostbin
#endif
