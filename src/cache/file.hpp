#pragma once

// The file that `boostbin bin` writes: a header, and then pages of rows. Only a page for each
// thread is in memory as bytes, and system calls touch no other memory.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "cache/header.hpp"
#include "read/bytes/input_file.hpp"

namespace boostbin {

/// Whether `path` is a regular file that starts as a cache does. Takes nothing from a pipe.
bool is_cache(const std::string& path);

/// Fills in the header's pages. Replaces `path` all at once, or not at all.
void write_cache(CacheHeader header, const Dataset& data, const std::string& path);

/// An open cache. Its bytes are untrusted, and every fault throws `DataError`.
class CacheFile {
 public:
  /// Reads only the header.
  explicit CacheFile(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const CacheHeader& header() const { return header_; }

  /// Rows [begin, end), which may be none. Reads only their pages, in parallel.
  [[nodiscard]] Dataset read(uint32_t begin, uint32_t end) const;

 private:
  uint64_t read_header(uint64_t file_bytes);
  [[nodiscard]] std::string damage() const;
  [[noreturn]] void refuse(std::string_view fault) const;

  std::string path_;
  std::shared_ptr<const Descriptor> file_;
  CacheHeader header_;
  /// For each page, and then for the end.
  std::vector<uint32_t> first_rows_;
  std::vector<uint64_t> offsets_;
};

}  // namespace boostbin
