#include "storage/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include "runtime/scratch_file.hpp"
#include "storage/whole_file.hpp"

namespace boostbin {
namespace {

using FileStatus = struct stat;

constexpr mode_t default_mode = 0666;

[[noreturn]] void fail_to_write(const std::string& path, int code) {
  if (code == EPIPE && is_standard_output(path)) throw ClosedPipe();
  const char* remedy = "";
  if (code == ENOENT) remedy = "create its folder, or name another path";
  if (code == EISDIR) remedy = "name a file in that folder";
  if (code == ENOSPC || code == EDQUOT) remedy = "free some space, or write to another disk";
  if (code == EFBIG) remedy = "raise the limit on file size (ulimit -f)";
  throw DataError(fmt::format("{}: cannot write: {}", path == "-" ? "standard output" : path,
                              std::generic_category().message(code)),
                  remedy);
}

std::optional<FileStatus> status_of(const std::string& path, int descriptor_of_dash) {
  FileStatus status;
  const int result = path == "-" ? fstat(descriptor_of_dash, &status) : stat(path.c_str(), &status);
  return result == 0 ? std::optional(status) : std::nullopt;
}

/// Whether `path` stands for something already open, or that a rename would destroy.
bool is_written_in_place(const std::string& path) {
  if (is_standard_output(path) || path == "/dev/stderr") return true;
  if (path.starts_with("/dev/fd/") || path.starts_with("/proc/")) return true;
  const auto status = status_of(path, STDOUT_FILENO);
  return status && !S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode);
}

/// The absolute path at the end of any symbolic links, whether or not a file is there yet.
std::filesystem::path final_target(const std::string& path) {
  constexpr int most_links = 40;
  std::error_code error;
  std::filesystem::path target = std::filesystem::absolute(path, error);
  for (int links = 0; links < most_links && std::filesystem::is_symlink(target, error); ++links) {
    target = target.parent_path() / std::filesystem::read_symlink(target, error);
  }
  return target;
}

std::string folder_of(const std::string& path) { return std::filesystem::path(path).parent_path(); }

void check_replaceable(const std::string& path) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) fail_to_write(path, EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) fail_to_write(path, errno);
  if (access(folder_of(final_target(path)).c_str(), W_OK | X_OK) != 0) fail_to_write(path, errno);
}

bool is_same_file(const std::string& output, const std::string& input) {
  const auto written = status_of(output, STDOUT_FILENO);
  const auto read = status_of(input, STDIN_FILENO);
  if (written && read) {
    return S_ISREG(written->st_mode) && written->st_dev == read->st_dev &&
           written->st_ino == read->st_ino;
  }
  if (written || read || input.empty()) return false;
  std::error_code error;
  return std::filesystem::weakly_canonical(final_target(output), error) ==
             std::filesystem::weakly_canonical(final_target(input), error) &&
         !error;
}

std::string descriptor_path(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

/// Makes a rename survive a power cut. Not every file system can, so failure is no error.
void sync_folder(const std::string& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (is_standard_output(path_)) {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (is_written_in_place(path_)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else {
    open_replacement();
  }
  if (descriptor_ < 0) fail_to_write(path_, errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void OutputFile::open_replacement() {
  check_replaceable(path_);
  target_ = final_target(path_);
  // A file with no name yet is not left behind even by `kill -9`. NFS, for one, has no such files.
  if (access("/proc/self/fd", X_OK) == 0) {
    descriptor_ = open(folder_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, default_mode);
  }
  if (descriptor_ < 0) {
    descriptor_ = open(name_temporary(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, default_mode);
  }
  if (descriptor_ < 0) return;
  if (const auto old = status_of(target_, STDOUT_FILENO)) fchmod(descriptor_, old->st_mode & 0777);
}

const char* OutputFile::name_temporary() {
  temporary_.emplace(
      fmt::format("{}/.boostbin-{}-{:08x}", folder_of(target_), getpid(), std::random_device()()));
  return temporary_->path().c_str();
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_to_write(path_, errno);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::commit() {
  const auto check = [&](int result) {
    if (result != 0) fail_to_write(path_, errno);
  };
  if (target_.empty()) {
    check(close(std::exchange(descriptor_, -1)));
    return;
  }
  check(fsync(descriptor_));
  if (!temporary_) {
    const std::string unnamed = descriptor_path(descriptor_);
    check(linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name_temporary(), AT_SYMLINK_FOLLOW));
  }
  check(close(std::exchange(descriptor_, -1)));
  if (rename(temporary_->path().c_str(), target_.c_str()) != 0) {
    // A mount point, or another user's file in a sticky folder, can be written but not replaced.
    if (errno != EBUSY && errno != EXDEV && errno != EPERM) fail_to_write(path_, errno);
    overwrite_target();
  }
  temporary_.reset();
  sync_folder(folder_of(target_));
}

void OutputFile::overwrite_target() {
  descriptor_ = open(target_.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail_to_write(path_, errno);
  // The space is claimed first, so that a full disk still leaves the old contents.
  const auto size = static_cast<off_t>(std::filesystem::file_size(temporary_->path()));
  if (size > 0 && fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
      errno != EOPNOTSUPP) {
    fail_to_write(path_, errno);
  }
  const DeferredInterrupts until_whole;
  WholeFile finished(temporary_->path());
  for (std::string piece; finished.read_up_to(size_t{1} << 20, piece), !piece.empty();
       piece.clear()) {
    write(piece);
  }
  if (ftruncate(descriptor_, size) != 0 || fsync(descriptor_) != 0) fail_to_write(path_, errno);
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void write_or_rescue(const std::string& path, std::string_view bytes) {
  try {
    write_file(path, bytes);
  } catch (const DataError& error) {
    if (is_written_in_place(path)) throw;
    std::string spare = scratch_folder({}) + "/boostbin-rescued-XXXXXX";
    const int descriptor = mkostemp(spare.data(), O_CLOEXEC);
    if (descriptor < 0) throw;
    const bool is_kept = ::write(descriptor, bytes.data(), bytes.size()) == std::ssize(bytes);
    if (close(descriptor) == 0 && is_kept) {
      throw DataError(error.what(),
                      fmt::format("it is saved as {} instead; move it from there", spare));
    }
    unlink(spare.c_str());
    throw;
  }
}

bool is_one_place(const std::string& first, const std::string& second) {
  if (is_standard_output(first)) return is_standard_output(second);
  if (is_standard_output(second)) return false;
  if (is_same_file(first, second)) return true;
  const auto resolved = [](const std::string& path) {
    std::error_code error;
    const auto real = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
    return error ? path : real.string();
  };
  return resolved(first) == resolved(second);
}

void check_output_path(const std::string& path, const std::vector<std::string>& inputs) {
  if (path.empty()) throw UsageError("the name of the output file is empty");
  for (const std::string& input : inputs) {
    if (!is_same_file(path, input)) continue;
    throw UsageError(
        fmt::format("{}: the output would overwrite an input", path == "-" ? input : path),
        "write to another file");
  }
  if (!is_written_in_place(path)) check_replaceable(path);
}

}  // namespace boostbin
