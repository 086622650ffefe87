#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "boostbin/error.hpp"
#include "runtime/interrupt.hpp"

namespace boostbin {

/// Whoever was reading standard output has stopped, as `head` does.
struct ClosedPipe : DataError {
  ClosedPipe() : DataError("standard output was closed") {}
};

bool is_standard_output(const std::string& path);

/// A file that is replaced all at once by `commit`, or else keeps its old contents. A symbolic link
/// is followed. What cannot be replaced (`-`, /dev/stdout, a device, a pipe) is written as it goes.
/// Every failure throws `DataError`.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Not buffered, so give it large pieces.
  void write(std::string_view bytes);
  void commit();

 private:
  void open_replacement();
  const char* name_temporary();
  void overwrite_target();

  std::string path_;
  /// The file to replace. Empty when writing in place.
  std::string target_;
  std::optional<TemporaryPath> temporary_;
  int descriptor_ = -1;
};

void write_file(const std::string& path, std::string_view bytes);

/// For what took long to make. If `path` fails, the error names a copy in the temporary folder.
void write_or_rescue(const std::string& path, std::string_view bytes);

/// Whether two outputs are one, under any names.
bool is_one_place(const std::string& first, const std::string& second);

/// Fails before the work is done rather than after: throws `UsageError` if `path` is one of
/// `inputs` under any name (`-` is standard input), and `DataError` if it cannot be written.
void check_output_path(const std::string& path, const std::vector<std::string>& inputs);

}  // namespace boostbin
