#include <fmt/core.h>

#include <array>
#include <memory>
#include <utility>

#include "boostbin/error.hpp"
#include "shell_scripts.hpp"
#include "storage/output_file.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

constexpr std::array shells{std::pair{"bash", &bash_completion}, std::pair{"zsh", &zsh_completion},
                            std::pair{"fish", &fish_completion}};

Names shell_names() {
  Names names;
  for (const auto& [name, script] : shells) names.emplace_back(name);
  return names;
}

void print_completion(const std::string& shell, const std::vector<Command>& commands) {
  for (const auto& [name, script] : shells) {
    if (plain_word(shell) == name) return write_file("-", script(commands));
  }
  throw UsageError(fmt::format("there is no completion for '{}'", shell),
                   fmt::format("name one of {}", joined(shell_names(), ", ")));
}

}  // namespace

Command completions_command(const std::vector<Command>& commands) {
  const auto shell = std::make_shared<std::string>();
  return {
      .name = "completions",
      .summary = "Print a script that lets a shell complete commands, flags and values.",
      .examples =
          "  boostbin completions bash > ~/.local/share/bash-completion/completions/boostbin\n"
          "  boostbin completions zsh > \"$fpath[1]/_boostbin\"\n"
          "  boostbin completions fish > ~/.config/fish/completions/boostbin.fish\n",
      .options = {{.name = "SHELL",
                   .help = fmt::format("One of {}.", joined(shell_names(), ", ")),
                   .arity = Arity::one,
                   .take = [shell](std::string_view, const std::string& word) { *shell = word; },
                   .required = true,
                   .choices = shell_names()}},
      .run = [shell, &commands] { print_completion(*shell, commands); }};
}

}  // namespace boostbin
