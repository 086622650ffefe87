#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>

#include "boostbin/error.hpp"
#include "command.hpp"
#include "flag_spelling.hpp"
#include "runtime/log.hpp"
#include "storage/output_file.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

constexpr size_t help_column = 32;
constexpr size_t help_width = 100;

std::string wrapped(std::string text) {
  for (size_t start = 0; text.size() - start > help_width - help_column;) {
    const size_t blank = text.rfind(' ', start + help_width - help_column);
    if (blank == std::string::npos || blank < start) break;
    text[blank] = '\n';
    start = blank + 1;
  }
  return text;
}

Option log_option(std::string name, std::string help, log::Level level) {
  return {.name = std::move(name),
          .help = std::move(help),
          .take = [level](std::string_view, const std::string&) { log::set_level(level); }};
}

void add_option(CLI::App& app, const Option& option, const TidyWords& tidy) {
  const auto take = [&option, &tidy](const CLI::results_t& values) {
    const auto spelt = tidy.spellings.find(&option);
    for (const std::string& value : values) {
      option.take(spelt == tidy.spellings.end() ? option.name : spelt->second, value);
    }
    return true;
  };
  CLI::Option* const added = app.add_option(option.name, take, wrapped(option.help));
  added->group(std::string(option.group))->required(option.required);
  added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (option.arity == Arity::none) added->expected(0);
  if (is_flag(option)) {
    added->option_text(option.value_name.empty() ? " " : option.value_name);
    return;
  }
  added->option_text(" ");
  if (option.arity == Arity::many) added->expected(0, -1)->allow_extra_args();
}

void run_command(const std::string& program, Command& command, std::span<const std::string> words) {
  TidyWords tidy = tidy_words(command, words);

  CLI::App app(command.summary, program + ' ' + command.name);
  app.get_formatter()->column_width(help_column);
  app.footer("Examples:\n" + command.examples);
  for (const Option& option : command.options) add_option(app, option, tidy);
  try {
    app.parse(Names(tidy.words.rbegin(), tidy.words.rend()));
  } catch (const CLI::CallForHelp&) {
    write_file("-", app.help());
    return;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what(), fmt::format("see '{} {} --help'", program, command.name));
  }
  command.run();
}

std::string overview(const Program& program) {
  std::string text = fmt::format("{0} {1}.\nUsage: {0} COMMAND [OPTIONS]\n\nCommands:\n",
                                 program.name, program.summary);
  std::string examples;
  for (const Command& command : program.commands) {
    text += fmt::format("  {:13}{}\n", command.name, command.summary);
    examples += command.examples.substr(0, command.examples.find('\n') + 1);
  }
  return fmt::format(
      "{0}\nExamples:\n{1}\n'{2} COMMAND --help' lists a command's options, and '{2} "
      "--version' the release.\n",
      text, examples, program.name);
}

Command& command_named(std::vector<Command>& commands, const std::string& word) {
  std::vector<std::string_view> names;
  for (Command& command : commands) {
    if (command.name == word) return command;
    names.push_back(command.name);
  }
  const auto nearest = nearest_word(word, names);
  throw UsageError(fmt::format("'{}' is not a command", word),
                   nearest ? fmt::format("did you mean '{}'?", names[*nearest])
                           : fmt::format("start with one of {}", joined(names, ", ")));
}

bool is_logging_flag(const std::string& word) {
  return word == "-q" || word == "--quiet" || word == "-v" || word == "--verbose";
}

}  // namespace

void run_command_line(Program program, Names words) {
  std::vector<Command>& commands = program.commands;
  if (program.describes_itself) {
    commands.push_back(completions_command(commands));
    commands.push_back(manual_command(commands));
  }
  for (Command& command : commands) {
    command.options.push_back(log_option("-q,--quiet", "Log only errors.", log::Level::error));
    command.options.push_back(log_option("-v,--verbose", "Log details too.", log::Level::detail));
  }
  // These may come before the command too.
  std::ranges::rotate(words, std::ranges::find_if_not(words, is_logging_flag));
  if (words.empty())
    throw UsageError("no command was given", fmt::format("see '{} --help'", program.name));
  const std::string& first = words.front();
  if (first == "--version" || first == "-V") {
    write_file("-", program.name + " " BOOSTBIN_VERSION "\n");
  } else if (first != "--help" && first != "-h" && first != "help") {
    run_command(program.name, command_named(commands, first), std::span(words).subspan(1));
  } else if (words.size() > 1) {
    run_command(program.name, command_named(commands, words[1]), Names{"--help"});
  } else {
    write_file("-", overview(program));
  }
}

}  // namespace boostbin
