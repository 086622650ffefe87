#include "base/bit_field.hpp"

#include <gmock/gmock.h>

#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

using testing::ElementsAre;

std::vector<uint32_t> members(const BitField& field) {
  std::vector<uint32_t> found;
  field.for_each([&](uint32_t bit) { found.push_back(bit); });
  return found;
}

BitField field_of(size_t bits, std::initializer_list<size_t> chosen) {
  BitField field(bits);
  for (const size_t bit : chosen) field.set(bit);
  return field;
}

TEST(BitField, HasOneBitOrderAndNothingBeyondItsEnd) {
  const BitField field = field_of(65, {0, 33, 64});
  EXPECT_THAT(std::vector(field.words().begin(), field.words().end()), ElementsAre(1, 2, 1));
  EXPECT_FALSE(field.test(96));
  for (const size_t bits : {0, 1, 32, 300}) EXPECT_EQ(members(BitField::full(bits)).size(), bits);
}

TEST(BitField, UnitesAndIntersectsFieldsOfUnequalLength) {
  BitField field = field_of(10, {1, 9});
  field |= field_of(300, {2, 299});
  EXPECT_THAT(members(field), ElementsAre(1, 2, 9, 299));
  field &= field_of(10, {2, 3, 9});
  EXPECT_THAT(members(field), ElementsAre(2, 9));
}

TEST(BitField, ThreadsMaySetBitsOfOneWord) {
  BitField field(20'000);
  with_threads(
      4, [&] { parallel_for(10'000, [&](size_t index) { field.edit().atomic_set(2 * index); }); });
  EXPECT_THAT(std::vector(field.words().begin(), field.words().end()), testing::Each(0x55555555U));
}

}  // namespace
}  // namespace boostbin
