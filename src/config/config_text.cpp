#include "config/config_text.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <optional>
#include <set>
#include <sstream>

#include "boostbin/error.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

constexpr size_t nowhere = std::string_view::npos;
constexpr std::string_view bare_key_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_- \t";

Names config_lines(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  Names lines;
  for (size_t end = 0; end != nowhere;) {
    end = text.find_first_of("\r\n");
    lines.emplace_back(text.substr(0, end));
    if (end != nowhere) text.remove_prefix(end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
  }
  return lines;
}

/// The dot after the one at `dot`, if only one part of a dotted key lies between them.
size_t next_key_dot(std::string_view text, size_t dot) {
  size_t at = text.find_first_not_of(bare_key_letters, dot + 1);
  if (at != nowhere && (text[at] == '"' || text[at] == '\'')) {
    const char quote = text[at++];
    while (at < text.size() && text[at] != quote) at += quote == '"' && text[at] == '\\' ? 2 : 1;
    at = text.find_first_not_of(" \t", at + 1);
  }
  return at != nowhere && at > dot + 1 && text[at] == '.' ? at : nowhere;
}

/// toml++ limits how deep brackets nest but not dotted keys, which could exhaust the stack.
void check_key_depth(std::string_view text, const std::string& origin) {
  constexpr int most_parts = 32;
  for (size_t first = text.find('.'); first != nowhere; first = text.find('.', first + 1)) {
    int parts = 0;
    for (size_t dot = first; dot != nowhere; dot = next_key_dot(text, dot)) {
      if (++parts == most_parts) throw UsageError(origin + ": a dotted key is nested too deeply");
    }
  }
}

/// What follows a key, without its comment, trailing separator or quotes.
std::optional<std::string_view> loose_value(std::string_view text) {
  text = without_blanks(text.substr(0, std::min(text.find(" #"), text.find("\t#"))));
  if (text.size() > 1 && (text.ends_with(',') || text.ends_with(';'))) {
    text = without_blanks(text.substr(0, text.size() - 1));
  }
  if (const auto inside = inside_quotes(text)) return inside;
  const auto count = [&](char letter) { return std::ranges::count(text, letter); };
  const bool unclosed = count('"') % 2 != 0 || count('[') != count(']') ||
                        count('{') != count('}') ||
                        (text.starts_with('\'') && !text.ends_with('\''));
  return text.empty() || text.starts_with('#') || unclosed ? std::nullopt : std::optional(text);
}

/// `line` as TOML, if it is a key and a value, or another language's comment.
std::optional<std::string> mended_line(std::string_view line) {
  line = without_blanks(line);
  if (line.starts_with(';') || line.starts_with("//") || line == "---") return "";
  const size_t mark = line.find_first_of("=:");
  if (mark == nowhere) return std::nullopt;
  std::string_view name = without_blanks(line.substr(0, mark));
  name = inside_quotes(name).value_or(name);
  const auto value = loose_value(line.substr(mark + 1));
  if (name.empty() || name.find_first_not_of(bare_key_letters) != nowhere || !value) {
    return std::nullopt;
  }
  return fmt::format("'{}' = '''{}'''", name, *value);
}

toml::table parse_mending(Names& lines, const std::string& origin) {
  // Each mended line costs a fresh parse, and no real config has more lines than this to mend.
  constexpr size_t most_mended = 200;
  std::set<size_t> mended;
  while (true) {
    try {
      return toml::parse(joined(lines, "\n") + '\n');
    } catch (const toml::parse_error& error) {
      const size_t line = std::clamp<size_t>(error.source().begin.line, 1, lines.size());
      const auto better = mended_line(lines[line - 1]);
      if (!better || !mended.insert(line).second || mended.size() > most_mended) {
        throw UsageError(
            fmt::format("{}:{}: {}", origin, line, error.description()),
            "a config is UTF-8 text with a line for each key, as in label = \"price\"");
      }
      lines[line - 1] = *better;
    }
  }
}

/// A real keeps the digits that were typed: it may spell a class or a missing value, and `1.000`
/// may mean a thousand.
std::string real_text(const toml::value<double>& real, const Names& lines) {
  const toml::source_region& source = real.source();
  const std::string& line = lines[source.begin.line - 1];
  const size_t start = std::min<size_t>(source.begin.column - 1, line.size());
  const std::string typed = line.substr(start, source.end.column - source.begin.column);
  // Columns count characters, so after an accent they point at other bytes.
  return parse_real(typed) == real.get() ? typed : fmt::format("{}", real.get());
}

std::string scalar_text(const toml::node& node, const Names& lines) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* real = node.as_floating_point()) return real_text(*real, lines);
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  std::ostringstream text;
  text << toml::node_view(node);
  return text.str();
}

TypedValue typed_value(const toml::node& node, const Names& lines) {
  TypedValue value{.is_list = !node.is_value()};
  if (const auto* array = node.as_array()) {
    for (const toml::node& item : *array) value.items.push_back(typed_value(item, lines));
  } else if (const auto* table = node.as_table()) {
    for (const auto& [name, item] : *table) {
      value.items.emplace_back(typed_value(item, lines)).name = name.str();
    }
  } else {
    value.text = scalar_text(node, lines);
  }
  return value;
}

std::vector<ConfigEntry> entries_of(const toml::table& table, const Names& lines) {
  std::vector<ConfigEntry> entries;
  for (const auto& [name, node] : table) {
    ConfigEntry& entry = entries.emplace_back(
        ConfigEntry{std::string(name.str()), typed_value(node, lines), name.source().begin.line});
    entry.is_section = node.is_table() && !node.as_table()->is_inline();
    if (entry.is_section) entry.section = entries_of(*node.as_table(), lines);
  }
  std::ranges::stable_sort(entries, {}, &ConfigEntry::line);
  return entries;
}

}  // namespace

std::vector<ConfigEntry> parse_config(std::string_view text, const std::string& origin) {
  if (text.size() > most_config_bytes) {
    throw UsageError(
        fmt::format("{}: a config may be at most {} MiB", origin, most_config_bytes >> 20),
        "if this is a table, pass it with --data");
  }
  check_key_depth(text, origin);
  Names lines = config_lines(text);
  return entries_of(parse_mending(lines, origin), lines);
}

}  // namespace boostbin
