#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace boostbin {

/// A failure that the user can mend: `what()` says where and why, `remedy()` what to do.
class Error : public std::runtime_error {
 public:
  Error(int exit_status, const std::string& message, std::string remedy)
      : std::runtime_error(message), exit_status_(exit_status), remedy_(std::move(remedy)) {}

  [[nodiscard]] int exit_status() const { return exit_status_; }
  [[nodiscard]] const std::string& remedy() const { return remedy_; }

 private:
  int exit_status_;
  std::string remedy_;
};

/// Bad data, a bad model, or a failure to read or write.
struct DataError : Error {
  explicit DataError(const std::string& message, std::string remedy = {})
      : Error(1, message, std::move(remedy)) {}
};

/// A bad command line or config.
struct UsageError : Error {
  explicit UsageError(const std::string& message, std::string remedy = {})
      : Error(2, message, std::move(remedy)) {}
};

/// A missing device, or not enough memory.
struct ResourceError : Error {
  explicit ResourceError(const std::string& message, std::string remedy = {})
      : Error(3, message, std::move(remedy)) {}
};

}  // namespace boostbin
