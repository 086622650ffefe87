#include <fmt/core.h>

#include <exception>
#include <new>
#include <stdexcept>
#include <string>

#include "api/c_handles.hpp"
#include "boostbin/error.hpp"

namespace boostbin {
namespace {

struct LastFailure {
  std::string message;
  std::string remedy;
};

thread_local LastFailure last_failure;

boostbin_status describe_failure() {
  try {
    throw;
  } catch (const Error& error) {
    last_failure = {error.what(), error.remedy()};
    // The program's exit statuses, of which those past 128 stand for interrupts.
    return error.exit_status() > 128 ? BOOSTBIN_CANCELLED : error.exit_status();
  } catch (const std::bad_alloc&) {
    last_failure = {"out of memory", "use fewer rows or columns, or the program with memory_limit"};
    return BOOSTBIN_RESOURCE_ERROR;
  } catch (const std::length_error& error) {
    last_failure = {fmt::format("the data is too large: {}", error.what()), "use less of it"};
    return BOOSTBIN_RESOURCE_ERROR;
  } catch (const std::exception& error) {
    last_failure = {error.what(), "report this as a bug"};
  } catch (...) {
    last_failure = {"an unknown exception was thrown", "let no exception out of a callback"};
  }
  return BOOSTBIN_INTERNAL_ERROR;
}

}  // namespace

boostbin_status record_failure() noexcept {
  try {
    return describe_failure();
  } catch (const std::bad_alloc&) {
    // So short a string allocates nothing.
    last_failure = {.message = "out of memory"};
    return BOOSTBIN_RESOURCE_ERROR;
  }
}

void fail_argument(const char* name, const char* cause) {
  throw UsageError(fmt::format("the argument {} {}", name, cause),
                   "see boostbin.h for what the function takes");
}

int enumerator(int value, int last, const char* name) {
  if (value < 0 || value > last) fail_argument(name, "is not one of its constants");
  return value;
}

}  // namespace boostbin

const char* boostbin_version() { return BOOSTBIN_VERSION; }

const char* boostbin_error_message() { return boostbin::last_failure.message.c_str(); }

const char* boostbin_error_remedy() { return boostbin::last_failure.remedy.c_str(); }
