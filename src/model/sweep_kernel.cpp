#include "model/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/sweep_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using SweepBytes = hn::CappedTag<int8_t, 64>;

size_t sweep_width() { return hn::Lanes(SweepBytes()); }

#if HWY_TARGET == HWY_SCALAR

void sweep_steps(std::span<const SweepStep> steps, const CategoryTable* tables,
                 const ByteColumn* columns, size_t rows, ByteColumn& places) {
  for (size_t row = 0; row < rows; ++row) {
    int8_t place = 0;
    for (const SweepStep& step : steps) {
      const int8_t byte = columns[step.column].rows[row];
      const bool right =
          step.table == 0
              ? byte > static_cast<int8_t>(step.limit)
              : (tables[step.table - 1][byte] & columns[step.column + 1].rows[row]) != 0;
      if (right && place == static_cast<int8_t>(step.from)) place = static_cast<int8_t>(step.to);
    }
    places.rows[row] = place;
  }
}

#else

void sweep_steps(std::span<const SweepStep> steps, const CategoryTable* tables,
                 const ByteColumn* columns, size_t rows, ByteColumn& places) {
  const SweepBytes bytes;
  const size_t lanes = hn::Lanes(bytes);
  const auto spread = [&](uint32_t word) HWY_ATTR {
    return hn::BitCast(bytes, hn::Set(hn::Repartition<uint32_t, SweepBytes>(), word));
  };
  // Four registers of rows share the cost of reading each step, and hide each other's latency.
  for (size_t first = 0; first < rows; first += 4 * lanes) {
    auto places0 = hn::Zero(bytes);
    auto places1 = places0;
    auto places2 = places0;
    auto places3 = places0;
    for (const SweepStep& step : steps) {
      const auto from = spread(step.from);
      const auto to = spread(step.to);
      const auto move = [&](auto goes_right) HWY_ATTR {
        places0 = hn::IfThenElse(hn::And(hn::Eq(places0, from), goes_right(0)), to, places0);
        places1 = hn::IfThenElse(hn::And(hn::Eq(places1, from), goes_right(1)), to, places1);
        places2 = hn::IfThenElse(hn::And(hn::Eq(places2, from), goes_right(2)), to, places2);
        places3 = hn::IfThenElse(hn::And(hn::Eq(places3, from), goes_right(3)), to, places3);
      };
      const auto load = [&](size_t column, size_t quarter) HWY_ATTR {
        return hn::Load(bytes, &columns[column].rows[first + (quarter * lanes)]);
      };
      if (step.table == 0) {
        const auto limit = spread(step.limit);
        move([&](size_t quarter) HWY_ATTR { return hn::Gt(load(step.column, quarter), limit); });
      } else {
        const auto table =
            hn::LoadDup128(bytes, reinterpret_cast<const int8_t*>(tables[step.table - 1].data()));
        move([&](size_t quarter) HWY_ATTR {
          const auto byte = hn::TableLookupBytes(table, load(step.column, quarter));
          return hn::Ne(hn::And(byte, load(step.column + 1, quarter)), hn::Zero(bytes));
        });
      }
    }
    hn::Store(places0, bytes, &places.rows[first]);
    hn::Store(places1, bytes, &places.rows[first + lanes]);
    hn::Store(places2, bytes, &places.rows[first + (2 * lanes)]);
    hn::Store(places3, bytes, &places.rows[first + (3 * lanes)]);
  }
}

#endif

}  // namespace boostbin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin {

HWY_EXPORT(sweep_width);
HWY_EXPORT(sweep_steps);

size_t sweep_lanes() { return HWY_DYNAMIC_DISPATCH(sweep_width)(); }

void run_sweep(std::span<const SweepStep> steps, const CategoryTable* tables,
               const ByteColumn* columns, size_t rows, ByteColumn& places) {
  HWY_DYNAMIC_DISPATCH(sweep_steps)(steps, tables, columns, rows, places);
}

}  // namespace boostbin
#endif
