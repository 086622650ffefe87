#include "text/names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>

#include "text/cells.hpp"
#include "text/numbers.hpp"

namespace boostbin {
namespace {

std::string map_unicode(std::string_view name, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name),
                   &mapped, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, &std::free);
  return size < 0 ? std::string(name) : std::string(mapped, mapped + size);
}

}  // namespace

bool is_listed(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    if (list[at - 1] == ' ' && list[at + word.size()] == ' ') return true;
  }
  return false;
}

std::string folded_name(std::string_view name) {
  constexpr int folding = UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
  const bool is_ascii = std::ranges::all_of(name, [](uint8_t letter) { return letter < 0x80; });
  std::string folded = is_ascii ? std::string(name) : map_unicode(name, folding);
  std::erase_if(folded, [](uint8_t letter) { return letter <= ' '; });
  std::ranges::transform(folded, folded.begin(), lower_ascii);
  return folded;
}

bool look_the_same(std::string_view first, std::string_view second) {
  // Lumping turns each kind of space, hyphen and quote into its ASCII one.
  constexpr int looks = UTF8PROC_COMPOSE | UTF8PROC_IGNORE | UTF8PROC_LUMP;
  return map_unicode(first, looks) == map_unicode(second, looks);
}

std::string name_stem(std::string_view name) {
  std::string stem = folded_name(without_zero_fraction(name));
  if (stem.ends_with('.')) stem.pop_back();
  return stem;
}

std::vector<std::vector<size_t>> twin_groups(std::span<const std::string> names) {
  Dictionary stems;
  std::vector<std::vector<size_t>> groups;
  for (size_t index = 0; index < names.size(); ++index) {
    const uint32_t group = stems.add(name_stem(names[index]));
    groups.resize(stems.size());
    groups[group].push_back(index);
  }
  std::erase_if(groups, [](const std::vector<size_t>& group) { return group.size() < 2; });
  return groups;
}

std::optional<size_t> find_name(std::span<const std::string> names, std::string_view name) {
  const auto exact = std::ranges::find(names, name);
  return exact != names.end() ? exact - names.begin() : NameIndex(names).find(name);
}

NameIndex::NameIndex(std::span<const std::string> names) {
  for (size_t index = 0; index < names.size(); ++index) {
    if (exact_.add(names[index]) == exact_indices_.size()) exact_indices_.push_back(index);
  }
}

void NameIndex::find_exact(const Cells& cells, std::vector<uint32_t>& indices) const {
  exact_.find_all(cells, indices);
  // Unless a name was repeated, the codes are the indices.
  if (exact_indices_.empty() || exact_indices_.back() + 1 == exact_indices_.size()) return;
  for (uint32_t& index : indices)
    index = index == Dictionary::absent ? index : exact_indices_[index];
}

std::optional<size_t> NameIndex::find(std::string_view name) const {
  if (const uint32_t index = find_exact(name); index != Dictionary::absent) return index;
  std::call_once(folding_, [&] {
    for (uint32_t code = 0; code < exact_.size(); ++code) {
      const uint32_t folded = folded_.add(folded_name(exact_[code]));
      if (folded == folded_indices_.size()) {
        folded_indices_.emplace_back(exact_indices_[code]);
      } else {
        folded_indices_[folded].reset();
      }
    }
  });
  const uint32_t folded = folded_.find(folded_name(name));
  return folded == Dictionary::absent ? std::nullopt : folded_indices_[folded];
}

std::optional<size_t> NameIndex::find_category(std::string_view name) const {
  if (const auto index = find(name)) return index;
  std::string code(without_zero_fraction(name));
  if (const auto truth = truth_number(name)) code = *truth == 1 ? "1" : "0";
  if (!parse_number(code)) return std::nullopt;
  for (const char* const fraction : {"", ".0", ",0", ".00", ",00"}) {
    if (const uint32_t index = find_exact(code + fraction); index != Dictionary::absent) {
      return index;
    }
  }
  if (code != "0" && code != "1") return std::nullopt;
  return find(code == "1" ? "true" : "false");
}

bool are_mostly(std::span<const std::string> names, bool (*is_of_kind)(std::string_view)) {
  names = names.first(std::min<size_t>(names.size(), 200));
  return static_cast<size_t>(std::ranges::count_if(names, is_of_kind)) * 2 > names.size();
}

std::string list_names(std::span<const std::string> names) {
  constexpr size_t most = 8;
  std::string list;
  for (const std::string& name : names.first(std::min(most, names.size()))) {
    list += (list.empty() ? "" : ", ") + shown(name);
  }
  if (names.size() > most) list += " and " + std::to_string(names.size() - most) + " more";
  return list;
}

std::optional<uint32_t> numbered_name(std::string_view name, char prefix) {
  if (name.size() < 2 || lower_ascii(name[0]) != prefix) return std::nullopt;
  if (name[1] == '0' && name.size() > 2) return std::nullopt;
  uint32_t number = 0;
  const auto [stop, status] = std::from_chars(name.data() + 1, name.data() + name.size(), number);
  if (status != std::errc{} || stop != name.data() + name.size()) return std::nullopt;
  return number;
}

}  // namespace boostbin
