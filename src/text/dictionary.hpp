#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/cells.hpp"

namespace boostbin {

uint64_t hash_text(std::string_view text);

/// Numbers names in the order they are added. A look-up allocates nothing, and for a name of up to
/// eight bytes touches nothing but its slot.
class Dictionary {
 public:
  static constexpr uint32_t absent = ~uint32_t{0};

  [[nodiscard]] uint32_t find(std::string_view name) const {
    return slots_.empty() ? absent : probe(name, key_of(name));
  }

  /// Finds the text of each of `cells`.
  void find_all(const Cells& cells, std::vector<uint32_t>& codes) const;

  /// The code of `name`, which is added if it is new.
  uint32_t add(std::string_view name) {
    const uint32_t code = find(name);
    return code != absent ? code : insert(name);
  }

  [[nodiscard]] size_t size() const { return ends_.size(); }
  [[nodiscard]] size_t bytes() const { return text_.size(); }
  std::string_view operator[](uint32_t code) const {
    const size_t begin = code == 0 ? 0 : ends_[code - 1];
    return {text_.data() + begin, ends_[code] - begin};
  }

  /// By code.
  [[nodiscard]] std::vector<std::string> names() const;
  /// Every code, in the byte order of the names.
  [[nodiscard]] std::vector<uint32_t> sorted_codes() const;

 private:
  struct Slot {
    uint64_t key = 0;
    uint32_t length = 0;
    uint32_t code = absent;
  };

  /// A short name is its own key.
  static uint64_t key_of(std::string_view name) {
    if (name.size() > sizeof(uint64_t)) return hash_text(name);
    uint64_t key = 0;
    for (size_t index = name.size(); index-- > 0;)
      key = (key << 8) | static_cast<uint8_t>(name[index]);
    return key;
  }

  [[nodiscard]] uint32_t probe(std::string_view name, uint64_t key) const {
    for (size_t index = home(key);; index = (index + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[index];
      const bool same = slot.key == key && slot.length == name.size() &&
                        (name.size() <= sizeof key || (*this)[slot.code] == name);
      if (same || slot.code == absent) return slot.code;
    }
  }

  [[nodiscard]] size_t home(uint64_t key) const {
    constexpr uint64_t golden = 0x9e3779b97f4a7c15;
    key *= golden;
    return ((key ^ (key >> 32)) * golden) >> home_shift_;
  }

  uint32_t insert(std::string_view name);
  void place(const Slot& slot);

  std::vector<Slot> slots_;
  int home_shift_ = 0;
  std::string text_;
  std::vector<size_t> ends_;
};

}  // namespace boostbin
