#include "runtime/cores.hpp"

#include <omp.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>

namespace boostbin {
namespace {

std::optional<int> group_quota(const std::filesystem::path& group) {
  int64_t quota = 0;
  int64_t period = 0;
  // No limit is "max" in version 2, which does not parse, and -1 in version 1.
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>((quota + period - 1) / period);
}

}  // namespace

std::optional<int> quota_cores(const std::filesystem::path& root) {
  std::optional<int> least;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "number:controllers:path"; version 2 names no controllers.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    const bool limits_cpu = (',' + controllers + ',').find(",cpu,") != std::string::npos;
    if (!controllers.empty() && !limits_cpu) continue;
    std::filesystem::path group = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    for (const auto& part : std::filesystem::path(path)) {
      group /= part.relative_path();
      if (const auto cores = group_quota(group)) least = std::min(*cores, least.value_or(*cores));
    }
  }
  return least;
}

int default_threads(size_t processes) {
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return omp_get_max_threads();
  const int allowed = omp_get_num_procs();
  const int cores = std::min(allowed, quota_cores("/").value_or(allowed));
  return std::max(cores / static_cast<int>(processes), 1);
}

size_t address_space_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

int threads_that_fit(int wanted) {
  // Each thread reserves a stack of 8 MiB and a heap of 64 MiB, however little it uses.
  constexpr size_t reserved = size_t{72} << 20;
  return static_cast<int>(std::min<size_t>(wanted, 1 + (address_space_limit() / 4 / reserved)));
}

}  // namespace boostbin
