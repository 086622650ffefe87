#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <string>

namespace boostbin {

/// `temp_dir`, or if that is empty, the system's folder for temporary files.
std::string scratch_folder(const std::string& temp_dir);

/// Opens a file that has no name, so it goes with the process. As `open`, returns -1 on failure.
int open_nameless_file(const std::string& folder);

/// Hands out zeroed stretches of a nameless file. Any number of threads may share one.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& temp_dir);
  ~ScratchFile();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  /// No stretch ends beyond this.
  [[nodiscard]] size_t capacity() const { return capacity_; }

  /// The offset of a new stretch. Its disk space is claimed now, while a lack can be thrown.
  size_t take(size_t bytes);
  void give_back(size_t offset, size_t bytes);

 private:
  [[nodiscard]] bool punch_hole(size_t offset, size_t bytes) const;
  [[noreturn]] void fail(int error) const;

  std::string folder_;
  int descriptor_;
  size_t capacity_ = 0;
  std::mutex mutex_;
  /// The lengths of the free stretches, by offset.
  std::map<size_t, size_t> free_;
};

}  // namespace boostbin
