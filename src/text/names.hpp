#pragma once

// How a name that a user typed or saved finds its column, class or category.

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/dictionary.hpp"

namespace boostbin {

constexpr char lower_ascii(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Whether `word` is in `list`, which has a blank before and after each of its words.
bool is_listed(std::string_view word, std::string_view list);

/// `name` without case or blanks, and with accents in one form.
std::string folded_name(std::string_view name);

/// Whether two names differ at most in the form of accents and spaces, and in invisible marks.
bool look_the_same(std::string_view first, std::string_view second);

/// `name` folded, and without a final `.` or `.0`.
std::string name_stem(std::string_view name);

/// The groups of two or more of `names` that have one stem.
std::vector<std::vector<size_t>> twin_groups(std::span<const std::string> names);

/// The index of `name`: an exact match, or else the only one that ignores case and blanks.
std::optional<size_t> find_name(std::span<const std::string> names, std::string_view name);

/// `find_name` for many look-ups, from any number of threads.
class NameIndex {
 public:
  explicit NameIndex(std::span<const std::string> names);

  /// The first index of exactly `name`, or else `Dictionary::absent`.
  [[nodiscard]] uint32_t find_exact(std::string_view name) const {
    const uint32_t code = exact_.find(name);
    return code == Dictionary::absent ? code : exact_indices_[code];
  }
  /// The same for the text of each of `cells`.
  void find_exact(const Cells& cells, std::vector<uint32_t>& indices) const;
  [[nodiscard]] std::optional<size_t> find(std::string_view name) const;
  /// As `find`, or else by another spelling of the same code: tools turn `1` into `1.0` or `True`.
  [[nodiscard]] std::optional<size_t> find_category(std::string_view name) const;

 private:
  Dictionary exact_;
  std::vector<uint32_t> exact_indices_;
  /// Built on first need, which clean files never have.
  mutable std::once_flag folding_;
  mutable Dictionary folded_;
  mutable std::vector<std::optional<size_t>> folded_indices_;
};

/// The number in a made-up column name such as `c3` or `f12`.
std::optional<uint32_t> numbered_name(std::string_view name, char prefix);

/// Whether most of the first few names are of some kind.
bool are_mostly(std::span<const std::string> names, bool (*is_of_kind)(std::string_view));

/// The first few of `names`, quoted, for a message.
std::string list_names(std::span<const std::string> names);

}  // namespace boostbin
