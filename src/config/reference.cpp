#include "config/reference.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/values.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

constexpr std::string_view introduction = R"(# Keys

<!-- Written from src/config/keys.cpp. To refresh it, run config_test with BOOSTBIN_UPDATE_DOCS=1. -->

Each key can be set in a [config](commands.md#configs) or as a flag: `max_depth` is `--max-depth`.
A flag wins. Where a limit may be 0, 0 or -1 means that there is none. With `auto`, boostbin chooses
the settings that are left out, in place of the defaults here. Another tool's name keeps
[the meaning that it has there](migrating.md#other-tools-names).
)";

std::string code_list(std::string_view aliases) {
  if (aliases.empty()) return "";
  return fmt::format("`{}`", joined(split_outside_quotes(aliases, ' '), "`, `"));
}

std::string key_row(const Key& key) {
  const std::string fallback = describe_default(key);
  const std::string allowed = allowed_values(key);
  return fmt::format("| `{}` | {}{} | {} | {} |\n", key.name, key.help,
                     allowed.empty() ? "" : fmt::format(" Values: {}.", allowed),
                     key.otherwise.empty() && !fallback.empty() ? '`' + fallback + '`' : fallback,
                     code_list(key.aliases));
}

std::string choice_rows(const Key& key) {
  std::string rows;
  for (const KeyChoice& choice : key.choices) {
    if (choice.aliases.empty() || choice.name.size() == 1) continue;
    rows += fmt::format("| `{}` | `{}` | {} |\n", key.name, choice.name, code_list(choice.aliases));
  }
  return rows;
}

}  // namespace

std::string describe_default(const Key& key) {
  if (!key.otherwise.empty()) return std::string(key.otherwise);
  return is_unset(key) ? "" : value_toml(key);
}

std::string reference_page() {
  Parameters defaults;
  std::string page(introduction);
  std::string choices;
  std::string_view group;
  for (const Key& key : keys_of(defaults)) {
    if (key.group != group) {
      group = key.group;
      page += fmt::format(
          "\n## {}\n\n| Key | Meaning | Default | Also spelt |\n|---|---|---|---|\n", group);
    }
    page += key_row(key);
    choices += choice_rows(key);
  }
  return page + "\n## Other spellings of values\n\n| Key | Value | Also spelt |\n|---|---|---|\n" +
         choices;
}

}  // namespace boostbin
