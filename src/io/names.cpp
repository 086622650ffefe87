#include "io/names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace boostbin {

std::string folded_name(std::string_view name) {
  constexpr auto folding = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                                          UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()),
                   static_cast<utf8proc_ssize_t>(name.size()), &mapped, folding);
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, &std::free);
  std::string folded = size < 0 ? std::string(name) : std::string(mapped, mapped + size);
  std::erase_if(folded, [](char letter) { return letter >= 0 && letter <= ' '; });
  return folded;
}

std::optional<size_t> find_name(std::span<const std::string> names, std::string_view name) {
  if (const auto exact = std::ranges::find(names, name); exact != names.end()) {
    return exact - names.begin();
  }
  const std::string folded = folded_name(name);
  std::optional<size_t> found;
  for (size_t index = 0; index < names.size(); ++index) {
    if (folded_name(names[index]) != folded) continue;
    if (found) return std::nullopt;
    found = index;
  }
  return found;
}

std::string list_names(std::span<const std::string> names) {
  constexpr size_t most = 8;
  std::string list;
  for (const std::string& name : names.first(std::min(most, names.size()))) {
    list += (list.empty() ? "'" : ", '") + name + "'";
  }
  if (names.size() > most) list += " and " + std::to_string(names.size() - most) + " more";
  return list;
}

}  // namespace boostbin
