#include "api/devices.hpp"

#include <memory>

#include "options.hpp"
#include "runtime/log.hpp"
#include "storage/output_file.hpp"

namespace boostbin {
namespace {

void run_devices(bool check) {
  write_file("-", describe_devices());
  if (!check) return;
  // The logs of the trial runs would bury the verdicts.
  if (!log::enabled(log::Level::detail)) log::set_level(log::Level::error);
  write_file("-", "\n");
  check_devices([](const std::string& line) { write_file("-", line); });
}

}  // namespace

Command devices_command() {
  const auto check = std::make_shared<bool>();
  return {.name = "devices",
          .summary = "List the CPU's threads and instruction sets, and the GPUs.",
          .examples =
              "  boostbin devices\n"
              "  boostbin devices --check\n",
          .options = {switch_option("--check", "Train on each, and compare the models.", *check)},
          .run = [check] { run_devices(*check); }};
}

}  // namespace boostbin
