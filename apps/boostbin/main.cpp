#include <string_view>

#include "command.hpp"

int main(int count, char** arguments) {
  using namespace boostbin;
  const auto program = [&] {
    // Declaring every other command's options would take longer than scoring a row does.
    if (count > 1 && arguments[1] == std::string_view("predict")) {
      return Program{.name = "boostbin", .commands = {predict_command()}};
    }
    return Program{.name = "boostbin",
                   .summary = "trains gradient-boosted trees",
                   .commands = {train_command(), predict_command(), eval_command(), cv_command(),
                                tune_command(), explain_command(), drift_command(),
                                inspect_command(), report_command(), export_command(),
                                import_command(), bin_command(), devices_command()},
                   .describes_itself = true};
  };
  return run_program(program, count, arguments);
}
