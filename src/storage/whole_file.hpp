#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>

namespace boostbin {

/// A file or pipe that is wanted whole in memory, such as a config or a model. `-` is standard
/// input. Every failure throws `DataError`.
class WholeFile {
 public:
  explicit WholeFile(std::string path);

  /// Adds to `bytes` until it is `limit` long or the file ends.
  void read_up_to(size_t limit, std::string& bytes);

 private:
  struct Close {
    void operator()(std::FILE* file) const;
  };
  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace boostbin
