#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "boostbin/parameters.hpp"
#include "config/config_text.hpp"
#include "config/keys.hpp"

namespace boostbin {

/// `--max-depth` for `max_depth`.
std::string flag_of(std::string_view name);

/// Advice for a key of another tool that has no twin here. Empty for any other word.
std::string_view advice_on_foreign_key(std::string_view word);

/// Gathers parameters from a config and from flags, in any order: a flag wins. Every fault throws
/// `UsageError`, saying where it was typed.
class ParameterReader {
 public:
  ParameterReader() = default;
  ParameterReader(const ParameterReader&) = delete;
  ParameterReader& operator=(const ParameterReader&) = delete;
  ~ParameterReader() = default;

  /// `-` is standard input, whose paths are relative to the working folder.
  void read_file(const std::string& path);
  void read_text(std::string_view text, const std::string& origin,
                 const std::filesystem::path& folder = {});
  /// Repeating a flag adds to a list, and replaces any other value.
  void read_flag(std::string_view spelling, const std::string& text);

  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }
  /// What has been read. `validate` checks it as a whole.
  [[nodiscard]] const Parameters& parameters() const;

 private:
  struct Source {
    std::string spelling;
    /// 0 for a flag.
    size_t line = 0;
  };

  void read_entries(const std::vector<ConfigEntry>& entries, const std::string& origin,
                    const std::filesystem::path& folder);

  Parameters parameters_;
  std::vector<Key> keys_ = keys_of(parameters_);
  std::map<std::string_view, Source> sources_;
};

}  // namespace boostbin
