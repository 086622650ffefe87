#include "config/config_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "config/keys.hpp"
#include "config/settings.hpp"
#include "config/values.hpp"

namespace boostbin {
namespace {

/// A config's paths are relative to its folder, and there is no knowing where it will be saved.
void make_absolute(Setting<std::string>& path) {
  if (!path->empty() && *path != "-") path = std::filesystem::absolute(*path);
}

void make_absolute(Setting<Names>& paths) {
  Names absolute;
  for (const std::string& path : *paths) absolute.push_back(std::filesystem::absolute(path));
  paths = absolute;
}

bool is_stream(const std::string& path) {
  std::error_code error;
  return path == "-" || path.starts_with("/dev/std") || std::filesystem::is_fifo(path, error);
}

}  // namespace

std::string config_toml(Parameters given, const Parameters* chosen) {
  std::string toml;
  if (given.data->empty() || std::ranges::any_of(*given.data, is_stream)) {
    toml += "# The data came through a pipe, so name it with --data.\n";
    given.data = Setting<Names>();
  }
  if (chosen != nullptr) given.boosting.automatic = Setting<bool>();
  for (const Key& key : keys_of(given)) {
    if (!key.given() || key.group == "Machine" || (chosen != nullptr && key.shapes_model()))
      continue;
    if (key.scope == KeyScope::path) {
      std::visit(
          [](auto* setting) {
            if constexpr (requires { make_absolute(*setting); }) make_absolute(*setting);
          },
          key.field);
    }
    toml += fmt::format("{} = {}\n", key.name, value_toml(key));
  }
  return chosen == nullptr ? toml : toml + settings_toml(*chosen);
}

}  // namespace boostbin
