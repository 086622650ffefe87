#include "storage/whole_file.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "boostbin/error.hpp"

namespace boostbin {

WholeFile::WholeFile(std::string path)
    : path_(std::move(path)), file_(path_ == "-" ? stdin : std::fopen(path_.c_str(), "rbe")) {
  if (!file_) fail();
}

void WholeFile::read_up_to(size_t limit, std::string& bytes) {
  struct stat status = {};
  fstat(fileno(file_.get()), &status);
  // A file comes in one piece, and a pipe, whose size is 0, in many.
  const size_t piece = std::max<size_t>(status.st_size + 1, size_t{1} << 16);
  while (bytes.size() < limit && std::feof(file_.get()) == 0) {
    const size_t start = bytes.size();
    bytes.resize(std::min(limit, start + piece));
    bytes.resize(start + std::fread(&bytes[start], 1, bytes.size() - start, file_.get()));
    if (std::ferror(file_.get()) != 0) fail();
  }
}

void WholeFile::Close::operator()(std::FILE* file) const {
  if (file != stdin) std::fclose(file);
}

void WholeFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw DataError(path_ + ": cannot read: " + cause);
}

}  // namespace boostbin
