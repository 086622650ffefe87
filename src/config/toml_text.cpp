// Values as TOML, spelt the same way in every release, since a model's bytes hold them.

#include <fmt/core.h>
#include <utf8proc.h>

#include <type_traits>

#include "boostbin/error.hpp"
#include "config/values.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

std::string toml_of(const std::string& text) {
  std::string quoted = "\"";
  for (std::string_view rest = text; !rest.empty();) {
    utf8proc_int32_t point = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()),
                                         std::ssize(rest), &point);
    if (length < 0) throw UsageError(fmt::format("'{}' is not UTF-8", text));
    if (point == '"' || point == '\\') quoted += '\\';
    quoted += utf8proc_category(point) == UTF8PROC_CATEGORY_CC
                  ? fmt::format("\\u{:04X}", point)
                  : std::string(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  return quoted + '"';
}

template <typename T>
  requires std::is_arithmetic_v<T>
std::string toml_of(T value) {
  return fmt::format("{}", value);
}

std::string toml_of(const Directions& directions) {
  Names pairs;
  for (const auto& [name, direction] : directions) {
    pairs.push_back(fmt::format("{} = {}", toml_of(name), direction));
  }
  return fmt::format("{{ {} }}", joined(pairs, ", "));
}

template <typename T>
std::string toml_of(const std::vector<T>& list) {
  Names items;
  for (const T& item : list) items.push_back(toml_of(item));
  return fmt::format("[{}]", joined(items, ", "));
}

}  // namespace

std::string value_toml(const Key& key) {
  return std::visit(
      [&]<typename T>(const Setting<T>* setting) {
        if constexpr (std::is_enum_v<T>) {
          return toml_of(std::string(key.choices[static_cast<size_t>(**setting)].name));
        } else {
          return toml_of(**setting);
        }
      },
      key.field);
}

}  // namespace boostbin
