#include "read/cells/plain_decimals.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "read/cells/plain_decimals.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t window = 16;
constexpr double not_plain = std::numeric_limits<double>::quiet_NaN();

using WordTag = hn::CappedTag<uint64_t, 8>;
using RealTag = hn::Rebind<double, WordTag>;

constexpr size_t lanes = hn::MaxLanes(WordTag());

/// Cells copied side by side, so that each can take one lane.
struct Group {
  /// The 16 bytes up to each cell's end.
  alignas(64) uint64_t tails[2 * lanes];
  /// Each cell's length, above its first byte.
  uint64_t shapes[lanes];

  HWY_INLINE void put(size_t lane, std::string_view cell) {
    std::memcpy(tails + (2 * lane), cell.data() + cell.size() - window, window);
    shapes[lane] = (cell.size() << 8) | static_cast<uint8_t>(*cell.data());
  }

  /// Takes the cells from `first` on, and zeros once they run out.
  HWY_INLINE void fill(const Cells& cells, size_t first) {
    if (first + lanes <= cells.size()) {
#pragma GCC unroll 8
      for (size_t lane = 0; lane < lanes; ++lane) put(lane, cells[first + lane]);
      return;
    }
    constexpr std::string_view zero = std::string_view("0000000000000000").substr(window - 1);
    for (size_t lane = 0; lane < lanes && first < cells.size(); ++lane) {
      put(lane, first + lane < cells.size() ? cells[first + lane] : zero);
    }
  }
};

#if HWY_TARGET == HWY_SCALAR

/// Without lanes there is nothing to gain over the general parser.
HWY_INLINE hn::Vec<RealTag> parse_lanes(const Group& /*group*/, char /*decimal_mark*/) {
  return hn::Set(RealTag(), not_plain);
}

#else

using ByteTag = hn::Repartition<int8_t, WordTag>;
using Words = hn::Vec<WordTag>;
using Bytes = hn::Vec<ByteTag>;

HWY_INLINE Words word(uint64_t value) { return hn::Set(WordTag(), value); }
HWY_INLINE Bytes as_bytes(Words words) { return hn::BitCast(ByteTag(), words); }
HWY_INLINE Words as_words(auto vector) { return hn::BitCast(WordTag(), vector); }

/// Each word's lowest byte, in all its bytes.
HWY_INLINE Bytes spread(Words words) {
  const auto own_word = hn::And(hn::Iota(ByteTag(), 0), hn::Set(ByteTag(), 8));
  return hn::TableLookupBytes(as_bytes(words), own_word);
}

HWY_INLINE Words times(Words small, uint32_t factor) {
  const hn::Repartition<uint32_t, WordTag> tag;
  return hn::MulEven(hn::BitCast(tag, small), hn::Set(tag, factor));
}

/// The number that each word's eight digits spell, by joining neighbours three times over.
HWY_INLINE Words join_digits(Bytes digits) {
  const hn::Repartition<uint16_t, WordTag> pair_tag;
  const hn::Repartition<uint32_t, WordTag> four_tag;
  const auto pairs =
      hn::ShiftRight<8>(hn::Mul(hn::BitCast(pair_tag, digits), hn::Set(pair_tag, (10 << 8) + 1)));
  const Words fours = as_words(hn::ShiftRight<16>(
      hn::Mul(hn::BitCast(four_tag, pairs), hn::Set(four_tag, (100 << 16) + 1))));
  return hn::Add(times(fours, 10'000), hn::ShiftRight<32>(fours));
}

HWY_INLINE hn::Vec<RealTag> power_of_ten(Words exponent) {
  const RealTag tag;
  const auto factor = [&](uint64_t bit, double value) HWY_ATTR {
    const auto wanted = hn::RebindMask(tag, hn::TestBit(exponent, word(bit)));
    return hn::IfThenElse(wanted, hn::Set(tag, value), hn::Set(tag, 1));
  };
  return hn::Mul(hn::Mul(factor(1, 1e1), factor(2, 1e2)), hn::Mul(factor(4, 1e4), factor(8, 1e8)));
}

/// Half of each lane's window: its digits, with zero before the number and at the decimal mark.
struct Half {
  /// For each byte, how many follow it in the window.
  Bytes places;
  Bytes digits;
  Bytes at_mark;

  HWY_INLINE Half(Words text, uint64_t byte_places, Bytes length, char decimal_mark)
      : places(as_bytes(word(byte_places))) {
    const ByteTag tag;
    digits = hn::IfThenElseZero(hn::Lt(places, length), hn::Xor(as_bytes(text), hn::Set(tag, '0')));
    at_mark = hn::VecFromMask(tag, hn::Eq(digits, hn::Set(tag, decimal_mark ^ '0')));
    digits = hn::AndNot(at_mark, digits);
  }

  /// The digits, with those from the mark leftwards taken from `moved`.
  [[nodiscard]] HWY_INLINE Bytes closed_up(Bytes fraction_digits, Words moved) const {
    return hn::IfThenElse(hn::Lt(places, fraction_digits), digits, as_bytes(moved));
  }
};

HWY_INLINE hn::Vec<RealTag> parse_lanes(const Group& group, char decimal_mark) {
  const WordTag tag;
  const RealTag real_tag;
  const hn::RebindToUnsigned<ByteTag> unsigned_tag;
  const Words shape = hn::Load(tag, group.shapes);
  const Words negative = hn::VecFromMask(tag, hn::Eq(hn::And(shape, word(0xff)), word('-')));
  const Words length = hn::Add(hn::ShiftRight<8>(shape), negative);

  const Words first = hn::Load(tag, group.tails);
  const Words second = hn::Load(tag, group.tails + lanes);
  const Half left(hn::ConcatEven(tag, second, first), 0x08090a0b0c0d0e0f, spread(length),
                  decimal_mark);
  const Half right(hn::ConcatOdd(tag, second, first), 0x0001020304050607, spread(length),
                   decimal_mark);

  const auto sum_at_marks = [&](Bytes on_left, Bytes on_right) HWY_ATTR {
    const Bytes both = hn::Add(hn::And(left.at_mark, on_left), hn::And(right.at_mark, on_right));
    return hn::SumsOf8(hn::BitCast(unsigned_tag, both));
  };
  const Words marks = sum_at_marks(hn::Set(ByteTag(), 1), hn::Set(ByteTag(), 1));
  const Words fraction_digits = sum_at_marks(left.places, right.places);

  const Bytes staying =
      spread(hn::IfThenElse(hn::Eq(marks, word(0)), word(window), fraction_digits));
  const Words left_moved = hn::ShiftLeft<8>(as_words(left.digits));
  const Words right_moved =
      hn::Or(hn::ShiftLeft<8>(as_words(right.digits)), hn::ShiftRight<56>(as_words(left.digits)));
  const Words whole = hn::Add(times(join_digits(left.closed_up(staying, left_moved)), 100'000'000),
                              join_digits(right.closed_up(staying, right_moved)));

  // A whole number below 2^52 is the mantissa of 2^52 plus itself.
  const auto shift = hn::Set(real_tag, 0x1p52);
  const auto exact = hn::Sub(hn::Or(hn::BitCast(real_tag, whole), shift), shift);

  const Words not_digits = as_words(hn::SaturatedSub(
      hn::Max(hn::BitCast(unsigned_tag, left.digits), hn::BitCast(unsigned_tag, right.digits)),
      hn::Set(unsigned_tag, 9)));
  const Words digits = hn::Sub(length, marks);
  const Words bad_count = hn::ShiftRight<4>(hn::Or(digits, hn::Sub(digits, word(1))));
  const auto plain = hn::Eq(hn::Or3(not_digits, bad_count, hn::ShiftRight<1>(marks)), word(0));
  const auto divisor =
      hn::Or(power_of_ten(fraction_digits), hn::BitCast(real_tag, hn::ShiftLeft<63>(negative)));
  return hn::Div(exact, hn::IfThenElse(hn::RebindMask(real_tag, plain), divisor,
                                       hn::Set(real_tag, not_plain)));
}

#endif

/// Reads the cells up to the first that is not one digit. Flags and counts often have no other.
HWY_INLINE size_t parse_digits(const Cells& cells, double* values) {
  for (size_t index = 0; index < cells.size(); ++index) {
    const std::string_view cell = cells[index];
    const auto digit = static_cast<uint8_t>(*cell.data() - '0');
    if (cell.size() != 1 || digit > 9) return index;
    values[index] = digit;
  }
  return cells.size();
}

PlainTally parse_plain_decimals(const Cells& column, char decimal_mark, double* values) {
  const WordTag tag;
  const RealTag real_tag;
  Cells cells = column;  // A copy that the stores below cannot alias.
  const size_t digits = parse_digits(cells, values);
  if (digits == cells.size()) return {};
  cells.chosen = cells.chosen.subspan(digits);
  values += digits;

  // Copying is scalar and parsing is not, so they overlap if the copying is a few groups ahead.
  constexpr size_t ahead = 4;
  Group ring[ahead];
  for (size_t group = 0; group < ahead; ++group) ring[group].fill(cells, group * lanes);

  auto empty = hn::Zero(tag);
  auto failed = hn::Zero(tag);
  for (size_t first = 0; first < cells.size(); first += lanes) {
    Group& group = ring[first / lanes % ahead];
    const auto value = parse_lanes(group, decimal_mark);
    const auto length = hn::ShiftRight<8>(hn::Load(tag, group.shapes));
    empty = hn::Sub(empty, hn::VecFromMask(tag, hn::Eq(length, hn::Zero(tag))));
    failed = hn::Sub(failed, hn::VecFromMask(tag, hn::RebindMask(tag, hn::IsNaN(value))));
    group.fill(cells, first + (ahead * lanes));
    if (first + lanes <= cells.size()) {
      hn::StoreU(value, real_tag, values + first);
    } else {
      hn::BlendedStore(value, hn::FirstN(real_tag, cells.size() - first), real_tag, values + first);
    }
  }
  return {.empty = hn::GetLane(hn::SumOfLanes(tag, empty)),
          .other = hn::GetLane(hn::SumOfLanes(tag, hn::Sub(failed, empty)))};
}

void round_to_floats(std::span<const double> values, float* rounded) {
  size_t index = 0;
#if HWY_TARGET != HWY_SCALAR  // Highway's scalar DemoteTo stops short of infinity.
  const RealTag tag;
  const hn::Rebind<float, RealTag> float_tag;
  for (; index + hn::Lanes(tag) <= values.size(); index += hn::Lanes(tag)) {
    const auto value = hn::LoadU(tag, values.data() + index);
    hn::StoreU(hn::Add(hn::DemoteTo(float_tag, value), hn::Zero(float_tag)), float_tag,
               rounded + index);
  }
#endif
  for (; index < values.size(); ++index) {
    rounded[index] = static_cast<float>(values[index]) + 0.0F;
  }
}

}  // namespace boostbin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin {

HWY_EXPORT(parse_plain_decimals);
HWY_EXPORT(round_to_floats);

PlainTally parse_plain_decimals(const Cells& cells, char decimal_mark, double* values) {
  return HWY_DYNAMIC_DISPATCH(parse_plain_decimals)(cells, decimal_mark, values);
}

void round_to_floats(std::span<const double> values, float* rounded) {
  HWY_DYNAMIC_DISPATCH(round_to_floats)(values, rounded);
}

}  // namespace boostbin
#endif
