// From whatever a command throws to a message and an exit status.

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <new>
#include <stdexcept>

#include "boostbin/error.hpp"
#include "command.hpp"
#include "runtime/interrupt.hpp"
#include "runtime/log.hpp"
#include "runtime/simd.hpp"
#include "storage/output_file.hpp"

namespace boostbin {
namespace {

int report_error(const Error& error) {
  log::write(log::Level::error, error.what());
  if (!error.remedy().empty()) log::write(log::Level::error, "  " + error.remedy());
  return error.exit_status();
}

/// Allocates nothing.
int report_lack_of_memory() {
  std::fputs(
      "not enough memory\n"
      "  use fewer rows, columns, --max-bins or --threads, or allow more memory (see ulimit -v)\n",
      stderr);
  return 3;
}

/// A file that was opened later would take the number of a closed stream, and get its text. Each
/// stand-in is open the wrong way round, so that using it fails as before.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

int run_and_report(Program program, Names words) {
  const std::function<void()> before_error = program.before_error;
  try {
    limit_simd_from_environment();
    run_command_line(std::move(program), std::move(words));
    return 0;
  } catch (const ClosedPipe&) {
    return 0;
  } catch (const Error& error) {
    if (before_error) before_error();
    return report_error(error);
  }
}

}  // namespace

int run_program(const std::function<Program()>& make, int count, char** arguments) {
  occupy_closed_streams();
  install_signal_handlers();
  try {
    return run_and_report(make(), Names(arguments + 1, arguments + count));
  } catch (const std::bad_alloc&) {
    return report_lack_of_memory();
  } catch (const std::length_error&) {
    return report_lack_of_memory();
  } catch (const std::exception& error) {
    return report_error(DataError(error.what()));
  }
}

}  // namespace boostbin
