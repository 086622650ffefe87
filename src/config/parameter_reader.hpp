#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "boostbin/parameters.hpp"
#include "config/config_text.hpp"
#include "config/keys.hpp"
#include "config/wording.hpp"

namespace boostbin {

/// `--max-depth` for `max_depth`.
std::string flag_of(std::string_view name);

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
  /// What has been read, in our own terms. `validate` checks it as a whole.
  [[nodiscard]] Parameters parameters(const ColumnLister& list_columns = {}) const;

 private:
  void read_entries(const std::vector<ConfigEntry>& entries, const std::string& origin,
                    const std::filesystem::path& folder);
  [[nodiscard]] std::string_view first_name(const Mention& mention,
                                            const std::string& before_error) const;
  void take(std::string_view name, Mention mention, TypedValue value,
            const std::filesystem::path& folder);

  Parameters parameters_;
  std::vector<Key> keys_ = keys_of(parameters_);
  Wording wording_;
};

}  // namespace boostbin
