#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace boostbin {

uint64_t hash_text(std::string_view text);

/// Numbers names in the order they are added. A look-up allocates nothing, and for a name of up to
/// eight bytes touches nothing but its slot.
class Dictionary {
 public:
  static constexpr uint32_t absent = ~uint32_t{0};

  [[nodiscard]] uint32_t find(std::string_view name) const {
    if (slots_.empty()) return absent;
    const uint64_t key = key_of(name);
    for (size_t index = home(key);; index = (index + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[index];
      const bool same = slot.key == key && slot.length == name.size() &&
                        (name.size() <= sizeof key || (*this)[slot.code] == name);
      if (same || slot.code == absent) return slot.code;
    }
  }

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

  /// Every code, in the byte order of the names.
  [[nodiscard]] std::vector<uint32_t> sorted_codes() const;

 private:
  struct Slot {
    uint64_t key = 0;
    uint32_t length = 0;
    uint32_t code = absent;
  };

  /// With the length, this tells short names apart exactly.
  static uint64_t key_of(std::string_view name) {
    if (name.size() > sizeof(uint64_t)) return hash_text(name);
    if (name.size() >= sizeof(uint32_t)) {
      uint32_t front = 0;
      uint32_t back = 0;
      std::memcpy(&front, name.data(), sizeof front);
      std::memcpy(&back, name.data() + name.size() - sizeof back, sizeof back);
      return (uint64_t{front} << 32) | back;
    }
    if (name.empty()) return 0;
    const auto byte = [&](size_t index) { return uint64_t{static_cast<uint8_t>(name[index])}; };
    return (byte(0) << 16) | (byte(name.size() / 2) << 8) | byte(name.size() - 1);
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
