// Tab completion for each shell, written from the commands' own declarations.

#include <fmt/core.h>

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "boostbin/error.hpp"
#include "command.hpp"
#include "flag_spelling.hpp"
#include "storage/output_file.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  // Every command takes it, but the parser declares it.
  options.push_back({.name = "-h,--help", .help = "List the options, with examples."});
  return options;
}

/// The short name, if there is one, and then the long one.
std::vector<std::string_view> flag_names(const Option& flag) {
  return split_outside_quotes(flag.name, ',');
}

bool needs_value(const Option& option) {
  return option.arity == Arity::one || option.arity == Arity::many;
}

bool takes_file(const Option& option) {
  return option.choices.empty() && (!is_flag(option) || option.value_name == "PATH");
}

/// The first sentence, without its full stop.
std::string_view gist(std::string_view help) {
  help = help.substr(0, help.find(". "));
  return help.substr(0, help.size() - (help.ends_with('.') ? 1 : 0));
}

/// `text` with a backslash before each of the `special` characters.
std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) result += '\\';
    result += letter;
  }
  return result;
}

/// One word, to any of the three shells.
std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + '\'';
}

constexpr std::string_view bash_frame = R"(# Completion of boostbin for bash.
_boostbin() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local command='' words='' earlier
  # Bash parts --flag=value into three words.
  if [[ $word == = ]]; then
    word=''
  elif [[ $previous == = ]]; then
    previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  for earlier in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    [[ -n $command || $earlier == -* ]] || command=$earlier
  done
  # To return with no reply is to offer files.
  COMPREPLY=()
  case "$command $previous $word" in
{}  esac
  compopt +o default 2>/dev/null
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _boostbin boostbin
)";

std::string bash_case(std::string_view pattern, const Option& option) {
  return fmt::format(
      "    {}) {} ;;\n", pattern,
      takes_file(option) ? "return" : "words=" + shell_word(joined(option.choices, " ")));
}

std::string bash_cases(const Command& command) {
  std::string values;
  std::string arguments;
  Names flags;
  for (const Option& option : options_of(command)) {
    if (!is_flag(option)) {
      if (arguments.empty()) arguments = bash_case(fmt::format("'{} '*", command.name), option);
      continue;
    }
    flags.emplace_back(flag_names(option).back());
    if (!needs_value(option)) continue;
    for (const std::string_view name : flag_names(option)) {
      values += bash_case(fmt::format("'{} {} '*", command.name, name), option);
    }
  }
  return fmt::format("{}    '{} '*' -'*) words={} ;;\n{}", values, command.name,
                     shell_word(joined(flags, " ")), arguments);
}

std::string bash_completion(std::span<const Command> commands) {
  std::string cases;
  std::string names;
  for (const Command& command : commands) {
    cases += bash_cases(command);
    names += command.name + ' ';
  }
  cases += fmt::format("    ' '* | 'help '*) words='{}--help --version' ;;\n", names);
  return fmt::format(bash_frame, cases);
}

constexpr std::string_view zsh_frame = R"(#compdef boostbin
_boostbin() {{
  local curcontext=$curcontext state state_descr line
  local -A opt_args
  local -a commands=({}
  )
  _arguments -C --help --version {{-q,--quiet,-v,--verbose}} '1:command:->command' '*::option:->option' && return
  if [[ $state == command ]]; then
    _describe command commands
    return
  fi
  case $words[1] in
{}  esac
}}
# This file is either the function's body, from $fpath, or sourced.
if [[ $funcstack[1] == _boostbin ]]; then _boostbin "$@"; else compdef _boostbin boostbin; fi
)";

/// The end of a specification for `_arguments`: a name for the value, and how to complete it.
std::string zsh_value(const Option& option) {
  if (!needs_value(option)) return {};
  const std::string& name = is_flag(option) ? option.value_name : option.name;
  if (!option.choices.empty()) return fmt::format(":{}:({})", name, joined(option.choices, " "));
  return fmt::format(":{}:{}", name, takes_file(option) ? "_files" : " ");
}

std::string zsh_case(const Command& command) {
  Names specifications{"_arguments"};
  for (const Option& option : options_of(command)) {
    if (!is_flag(option)) {
      specifications.push_back(
          shell_word((option.arity == Arity::many ? "*" : "") + zsh_value(option)));
      continue;
    }
    for (const std::string_view name : flag_names(option)) {
      const bool may_attach = needs_value(option) && name.starts_with("--");
      specifications.push_back(
          shell_word(fmt::format("*{}{}[{}]{}", name, may_attach ? "=" : "",
                                 with_backslashes(gist(option.help), "[]"), zsh_value(option))));
    }
  }
  return fmt::format("    {}) {} ;;\n", command.name, joined(specifications, " \\\n      "));
}

std::string zsh_completion(std::span<const Command> commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += "\n    " + shell_word(fmt::format("{}:{}", command.name, gist(command.summary)));
    cases += zsh_case(command);
  }
  return fmt::format(zsh_frame, names, cases);
}

constexpr std::string_view fish_start = R"(# Completion of boostbin for fish.
function __boostbin_command_is
    set -l words (string match -v -- '-*' (commandline -opc))
    test "$words[2]" = "$argv[1]"
end
complete -c boostbin -e
complete -c boostbin -f
complete -c boostbin -n __boostbin_command_is -l help
complete -c boostbin -n __boostbin_command_is -l version
)";

std::string fish_line(const Command& command, const Option& option) {
  std::string line =
      fmt::format("complete -c boostbin -n '__boostbin_command_is {}'", command.name);
  if (is_flag(option)) {
    for (const std::string_view name : flag_names(option)) {
      line += name.starts_with("--") ? fmt::format(" -l {}", name.substr(2))
                                     : fmt::format(" -s {}", name.substr(1));
    }
    line += " -d " + shell_word(gist(option.help));
    if (!needs_value(option)) return line + '\n';
    line += " -r";
  }
  line += takes_file(option) ? " -F" : " -f";
  if (!option.choices.empty()) line += " -a " + shell_word(joined(option.choices, " "));
  return line + '\n';
}

std::string fish_completion(std::span<const Command> commands) {
  std::string script(fish_start);
  for (const Command& command : commands) {
    script += fmt::format("complete -c boostbin -n __boostbin_command_is -a {} -d {}\n",
                          command.name, shell_word(gist(command.summary)));
    for (const Option& option : options_of(command)) script += fish_line(command, option);
  }
  return script;
}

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
