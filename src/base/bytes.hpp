#pragma once

// Numbers, text and lists as bytes, for files and for messages between processes.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace boostbin {

static_assert(std::endian::native == std::endian::little, "files are little-endian");

/// A value that may be stored as its bytes, because any bytes make a valid one.
template <typename T>
concept Storable = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;

/// Marks each seven-bit group of a count but the last.
constexpr uint8_t more_groups = 0x80;

class ByteWriter {
 public:
  template <Storable T>
  void put(T value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  /// In seven-bit groups, the lowest first.
  void put_count(uint64_t count);
  void put_text(std::string_view text);
  void put_names(const std::vector<std::string>& names);

  template <std::ranges::contiguous_range Range>
    requires Storable<std::ranges::range_value_t<Range>>
  void put_array(const Range& values) {
    put_count(values.size());
    bytes_.append(reinterpret_cast<const char*>(values.data()),
                  values.size() * sizeof(*values.data()));
  }

  /// With no length in front.
  void put_bytes(std::string_view bytes) { bytes_ += bytes; }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  std::string finish() && { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// Reads what a `ByteWriter` wrote. The bytes are untrusted, and every fault throws `DataError`.
class ByteReader {
 public:
  /// `origin` starts each message. The reader keeps views of `bytes` and `remedy`.
  ByteReader(std::string_view bytes, std::string origin, std::string_view remedy = {});

  template <Storable T>
  T get() {
    T value;
    std::memcpy(&value, &take(sizeof value).front(), sizeof value);
    return value;
  }
  /// What `put_count` wrote. The file is refused by `fault` unless that is below `limit`.
  uint64_t get_below(uint64_t limit, std::string_view fault) {
    uint64_t count = 0;
    for (int shift = 0;; shift += 7) {
      const auto group = get<uint8_t>();
      require(shift < 63 || group <= 1, "a count overflows");
      count |= static_cast<uint64_t>(group & ~more_groups) << shift;
      if (group < more_groups) break;
    }
    require(count < limit, fault);
    return count;
  }
  /// The length of a list that follows. It is refused unless so many items of `least_bytes` each
  /// could fit in what is left, so a small file cannot claim a large allocation.
  size_t get_count(size_t least_bytes) {
    return get_below((rest_.size() / least_bytes) + 1, "a list is longer than the file");
  }
  template <typename Enum>
  Enum get_enum(Enum last, std::string_view fault) {
    return static_cast<Enum>(get_below(static_cast<uint64_t>(last) + 1, fault));
  }
  bool get_flag() { return get_below(2, "a flag is neither 0 nor 1") == 1; }
  std::string get_text();
  std::vector<std::string> get_names();

  template <Storable T>
  std::vector<T> get_array() {
    std::vector<T> values(get_count(sizeof(T)));
    const std::string_view bytes = take(values.size() * sizeof(T));
    if (!bytes.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  std::string_view take(size_t size) {
    require(size <= rest_.size(), "a section is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  void expect_end() const { require(at_end(), "a section is longer than its contents"); }

  /// Refuses the file as damaged by `fault` unless `sound`.
  void require(bool sound, std::string_view fault) const {
    if (!sound) refuse(fault);
  }
  [[noreturn]] void refuse(std::string_view fault) const;

 private:
  std::string_view rest_;
  std::string origin_;
  std::string_view remedy_;
};

/// Most stored lists must, so that they can be searched.
bool strictly_rises(const auto& values) {
  return std::ranges::adjacent_find(values, std::not_fn(std::less())) == values.end();
}

}  // namespace boostbin
