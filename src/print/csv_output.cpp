#include "print/csv_output.hpp"

#include <algorithm>
#include <filesystem>

#include "boostbin/error.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

bool looks_like_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  const size_t first = text.find_first_not_of(" \n");
  if (first == std::string_view::npos) return false;
  if (text[first] == '=' || text[first] == '@') return true;
  // A signed number is harmless, and an apostrophe would turn it into text.
  const std::string_view rest = text.substr(first + 1);
  if ((text[first] != '+' && text[first] != '-') || rest.empty()) return false;
  double number = 0;
  return rest.find_first_of("0123456789.") != 0 ||
         std::from_chars(rest.begin(), rest.end(), number).ptr != rest.end();
}

}  // namespace

void append_text(std::string& line, std::string_view text, bool for_spreadsheet) {
  const bool quoted = text.find_first_of(",\"\r\n") != std::string_view::npos ||
                      text.starts_with(' ') || text.ends_with(' ');
  if (quoted) line += '"';
  if (for_spreadsheet && looks_like_formula(text)) line += '\'';
  for (const char letter : text) {
    if (letter == '"') line += '"';
    line += letter;
  }
  line += quoted ? "\"," : ",";
}

void check_csv_path(const std::string& path) {
  const std::string ending = plain_word(std::filesystem::path(path).extension().string());
  if (is_spelling_of(ending, ".gz", ".zst .bz2 .xz .zip")) {
    throw UsageError(
        path + ": the results are plain CSV, but this name says that they are compressed",
        "leave the file out, and pipe them through gzip or its like");
  }
  if (is_spelling_of(ending, ".parquet", ".pq .feather .arrow .orc .xlsx .xls .json .jsonl")) {
    throw UsageError(path + ": the results are CSV, but this name says another format",
                     "name a .csv file");
  }
}

std::string unused_name(std::string name, const Names& taken) {
  while (std::ranges::find(taken, name) != taken.end()) name += '_';
  return name;
}

std::string header_line(const Names& kept, Names results, bool for_spreadsheet) {
  for (const std::string& name : kept) results.push_back(unused_name(name, results));
  std::ranges::rotate(results, results.end() - std::ssize(kept));
  std::string line;
  for (const std::string& name : results) append_text(line, name, for_spreadsheet);
  line.back() = '\n';
  return line;
}

}  // namespace boostbin
