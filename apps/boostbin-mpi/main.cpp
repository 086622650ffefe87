#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "command.hpp"
#include "mpi_cluster.hpp"
#include "runtime/log.hpp"

namespace boostbin {
namespace {

void leave_output_to_root() {
  log::leave_to_root();
  dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
}

Program mpi_program(MpiCluster& cluster) {
  Command train = train_command(cluster);
  train.examples =
      "  mpirun -n 4 boostbin-mpi train config.toml\n"
      "  srun --kill-on-bad-exit boostbin-mpi train config.toml --device cuda\n";
  return {.name = "boostbin-mpi",
          .summary = "trains one model on several processes, under mpirun or srun",
          .commands = {train},
          .before_error = [&cluster] {
            if (cluster.is_root()) return;
            // If the root has met the same fault, it reports that and ends the job meanwhile.
            std::this_thread::sleep_for(std::chrono::seconds(2));
            log::write(log::Level::error, fmt::format("rank {} failed:", cluster.rank()));
          }};
}

}  // namespace
}  // namespace boostbin

int main(int count, char** arguments) {
  using namespace boostbin;
  MpiCluster cluster;
  if (!cluster.is_root()) leave_output_to_root();
  const int status = run_program([&] { return mpi_program(cluster); }, count, arguments);
  // The other ranks may be waiting for this one.
  if (status != 0 && !cluster.is_alone()) MpiCluster::abort(status);
  const auto [sums, bytes] = cluster.traffic();
  log::detail("the ranks added up {} messages, of {} bytes in all", sums, bytes);
  return status;
}
