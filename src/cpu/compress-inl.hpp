// Packs chosen lanes together. Highway includes this once for each SIMD target.

#if defined(BOOSTBIN_COMPRESS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOOSTBIN_COMPRESS_INL
#undef BOOSTBIN_COMPRESS_INL
#else
#define BOOSTBIN_COMPRESS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::ScalableTag<uint32_t>;

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4 || HWY_TARGET == HWY_SSSE3
/// Highway 1.0's own copies its table to the stack on every call on these targets.
HWY_INLINE hn::Vec<Words> compress(hn::Vec<Words> values, hn::Mask<Words> chosen) {
  static constexpr auto orders = [] {
    std::array<std::array<uint8_t, 8>, 256> table{};
    for (size_t bits = 0; bits < table.size(); ++bits) {
      for (uint8_t lane = 0, place = 0; lane < 8; ++lane) {
        if (((bits >> lane) & 1) != 0) table[bits][place++] = lane;
      }
    }
    return table;
  }();
  std::array<uint8_t, 8> bits{};
  hn::StoreMaskBits(Words(), chosen, bits.data());
  const auto order = hn::LoadU(hn::Rebind<uint8_t, Words>(), orders[bits[0]].data());
  return hn::TableLookupLanes(values, hn::IndicesFromVec(Words(), hn::PromoteTo(Words(), order)));
}
#else
HWY_INLINE hn::Vec<Words> compress(hn::Vec<Words> values, hn::Mask<Words> chosen) {
  return hn::Compress(values, chosen);
}
#endif

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
