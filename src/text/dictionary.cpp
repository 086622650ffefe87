#include "text/dictionary.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include <xxhash.h>

namespace boostbin {

uint64_t hash_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

void Dictionary::find_all(const Cells& column, std::vector<uint32_t>& codes) const {
  const Cells cells = column;  // A copy that the stores below cannot alias.
  codes.assign(cells.size(), absent);
  if (slots_.empty()) return;
  std::string scratch;
  for (size_t row = 0; row < cells.size(); ++row) {
    const std::string_view cell = cells[row];
    uint64_t key = 0;
    if (cell.size() - 1 < sizeof key && is_bare(cell)) {
      // Reading past the cell, into the text's margin at worst, avoids branches on its length.
      std::memcpy(&key, cell.data(), sizeof key);
      codes[row] = probe(cell, key & (~uint64_t{0} >> (8 * (sizeof key - cell.size()))));
    } else {
      codes[row] = find(cell_text(cell, scratch));
    }
  }
}

uint32_t Dictionary::insert(std::string_view name) {
  // A small table is kept emptier, since there a mispredicted second probe costs more than space.
  const size_t slots_per_name = size() < 4096 ? 8 : 2;
  if (slots_.size() < (size() + 1) * slots_per_name) {
    const std::vector<Slot> old =
        std::exchange(slots_, std::vector<Slot>(std::bit_ceil((size() + 1) * slots_per_name)));
    home_shift_ = std::countl_zero(slots_.size()) + 1;
    for (const Slot& slot : old) {
      if (slot.code != absent) place(slot);
    }
  }
  const auto code = static_cast<uint32_t>(size());
  text_ += name;
  ends_.push_back(text_.size());
  place({key_of(name), static_cast<uint32_t>(name.size()), code});
  return code;
}

void Dictionary::place(const Slot& slot) {
  size_t index = home(slot.key);
  while (slots_[index].code != absent) index = (index + 1) & (slots_.size() - 1);
  slots_[index] = slot;
}

std::vector<std::string> Dictionary::names() const {
  std::vector<std::string> all;
  all.reserve(size());
  for (uint32_t code = 0; code < size(); ++code) all.emplace_back((*this)[code]);
  return all;
}

std::vector<uint32_t> Dictionary::sorted_codes() const {
  std::vector<uint32_t> codes(size());
  std::iota(codes.begin(), codes.end(), 0);
  std::ranges::sort(codes, {}, [&](uint32_t code) { return (*this)[code]; });
  return codes;
}

}  // namespace boostbin
