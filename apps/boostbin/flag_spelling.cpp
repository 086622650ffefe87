#include "flag_spelling.hpp"

#include <fmt/core.h>

#include <optional>

#include "boostbin/error.hpp"
#include "config/foreign_keys.hpp"
#include "config/keys.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

using Words = std::span<const std::string>;

std::string_view long_name(const Option& option) {
  return std::string_view(option.name).substr(option.name.find("--") + 2);
}

const Option* find_flag(const Command& command, std::string_view name) {
  for (const Option& option : command.options) {
    if (is_flag(option) && is_spelling_of(name, long_name(option), option.aliases)) return &option;
  }
  return nullptr;
}

[[noreturn]] void refuse_flag(const Command& command, const std::string& name) {
  std::vector<KeyChoice> flags;
  for (const Option& option : command.options) {
    if (is_flag(option)) flags.push_back({long_name(option), option.aliases});
  }
  const std::string_view nearest = nearest_name(name, flags);
  throw UsageError(fmt::format("{} has no option --{}", command.name, name),
                   nearest.empty() ? fmt::format("see 'boostbin {} --help'", command.name)
                                   : fmt::format("did you mean --{}?", nearest));
}

bool looks_like_flag(const std::string& word) { return word.size() > 2 && word.starts_with("--"); }

/// Whether `word` carries on a list of paths, rather than being a flag or the config.
bool is_another_path(const std::string& word) {
  return !word.starts_with('-') && !word.ends_with(".toml") && !word.ends_with(".conf");
}

/// Removes the values of a flag from the front of `rest`, unless one was `attached` with `=`.
Names take_values(const Option& option, const std::optional<std::string>& attached, Words& rest) {
  Names values;
  const auto take = [&] {
    values.push_back(rest.front());
    rest = rest.subspan(1);
  };
  if (option.arity == Arity::none) {
    if (attached) throw UsageError(fmt::format("--{} takes no value", long_name(option)));
  } else if (attached) {
    values.push_back(*attached);
  } else if (option.arity == Arity::truth) {
    if (rest.empty() || !parse_truth(rest.front())) return {"true"};
    take();
  } else {
    if (rest.empty() || looks_like_flag(rest.front())) {
      throw UsageError(fmt::format("--{} needs a value", long_name(option)), option.help);
    }
    take();
  }
  while (option.arity == Arity::many && !rest.empty() && is_another_path(rest.front())) take();
  return values;
}

/// Another tool's key is not among the options, and goes by way of `--set`. Bare, it is a switch.
void tidy_foreign_flag(const std::string& name, std::optional<std::string> value, Words& rest,
                       TidyWords& tidy) {
  if (!value && !rest.empty() && (is_another_path(rest.front()) || parse_real(rest.front()))) {
    value = rest.front();
    rest = rest.subspan(1);
  }
  tidy.words.insert(tidy.words.end(), {"--set", name + '=' + value.value_or("true")});
}

void tidy_flag(const Command& command, const std::string& word, Words& rest, TidyWords& tidy) {
  const size_t equals = word.find('=');
  const std::string name = word.substr(0, equals).substr(2);
  std::optional<std::string> attached;
  if (equals != std::string::npos) attached = word.substr(equals + 1);

  const Option* option = find_flag(command, name);
  if (option == nullptr && find_flag(command, "set") != nullptr &&
      find_spelling(name, foreign_keys()) != nullptr) {
    tidy_foreign_flag(name, attached, rest, tidy);
    return;
  }
  if (option == nullptr && name.starts_with("no-") && !attached) {
    option = find_flag(command, name.substr(3));
    if (option != nullptr && option->arity != Arity::truth) option = nullptr;
    attached = "false";
  }
  if (option == nullptr) refuse_flag(command, name);
  tidy.spellings[option] = find_flag(command, name) == option ? name : name.substr(3);

  const std::string flag = fmt::format("--{}", long_name(*option));
  const Names values = take_values(*option, attached, rest);
  if (values.empty()) tidy.words.push_back(flag);
  for (const std::string& value : values) tidy.words.insert(tidy.words.end(), {flag, value});
}

}  // namespace

TidyWords tidy_words(const Command& command, Words words) {
  TidyWords tidy;
  while (!words.empty() && words.front() != "--") {
    const std::string& word = words.front();
    words = words.subspan(1);
    if (looks_like_flag(word) && word != "--help") {
      tidy_flag(command, word, words, tidy);
    } else {
      tidy.words.push_back(word);
    }
  }
  tidy.words.insert(tidy.words.end(), words.begin(), words.end());
  return tidy;
}

}  // namespace boostbin
