#include "runtime/scratch_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <iterator>
#include <system_error>

#include "boostbin/error.hpp"
#include "runtime/cores.hpp"

namespace boostbin {
namespace {

size_t in_whole_pages(size_t bytes) {
  const auto page = static_cast<size_t>(getpagesize());
  return (bytes + page - 1) / page * page;
}

}  // namespace

std::string scratch_folder(const std::string& temp_dir) {
  if (!temp_dir.empty()) return temp_dir;
  const char* const usual = std::getenv("TMPDIR");
  return usual != nullptr && *usual != '\0' ? usual : "/tmp";
}

int open_nameless_file(const std::string& folder) {
  std::string path = folder + "/boostbin-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(path.c_str());
  return descriptor;
}

ScratchFile::ScratchFile(const std::string& temp_dir)
    : folder_(scratch_folder(temp_dir)), descriptor_(open_nameless_file(folder_)) {
  struct statvfs disk{};
  if (descriptor_ < 0 || fstatvfs(descriptor_, &disk) != 0 || !punch_hole(0, 1)) fail(errno);
  // Holes take no room on the disk. The upper bound is an eighth of the address space.
  capacity_ = std::clamp<size_t>(2 * disk.f_bavail * disk.f_frsize, 1 << 30, size_t{1} << 44);
  // The whole file is mapped, and threads and the heap need addresses too.
  capacity_ = in_whole_pages(std::min(capacity_, address_space_limit() / 2));
  free_[0] = capacity_;
}

ScratchFile::~ScratchFile() { close(descriptor_); }

size_t ScratchFile::take(size_t bytes) {
  bytes = in_whole_pages(bytes);
  const std::scoped_lock lock(mutex_);
  const auto fit = std::ranges::find_if(free_, [&](auto free) { return free.second >= bytes; });
  if (fit == free_.end() && capacity_ >= address_space_limit() / 2) {
    throw ResourceError(
        "memory_limit: the rows need over half of the addresses that ulimit -v allows",
        "raise ulimit -v; addresses cost no memory");
  }
  if (fit == free_.end()) fail(ENOSPC);
  const auto [offset, length] = *fit;
  const int error =
      posix_fallocate(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(bytes));
  if (error != 0) fail(error);
  free_.erase(fit);
  if (length > bytes) free_[offset + bytes] = length - bytes;
  return offset;
}

bool ScratchFile::punch_hole(size_t offset, size_t bytes) const {
  return fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                   static_cast<off_t>(offset), static_cast<off_t>(bytes)) == 0;
}

void ScratchFile::give_back(size_t offset, size_t bytes) {
  bytes = in_whole_pages(bytes);
  // Only a hole is sure to read as zeros, so nothing else is handed out again.
  if (!punch_hole(offset, bytes)) return;
  const std::scoped_lock lock(mutex_);
  if (const auto next = free_.extract(offset + bytes)) bytes += next.mapped();
  const auto after = free_.lower_bound(offset);
  if (after != free_.begin() && std::prev(after)->first + std::prev(after)->second == offset) {
    std::prev(after)->second += bytes;
  } else {
    free_[offset] = bytes;
  }
}

void ScratchFile::fail(int error) const {
  throw DataError(
      fmt::format("cannot keep pages in '{}': {}", folder_, std::generic_category().message(error)),
      "set --temp-dir to a writable folder on a local disk with enough room");
}

}  // namespace boostbin
