#include "runtime/parallel.hpp"

#include <gmock/gmock.h>
#include <sched.h>

#include <latch>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/cores.hpp"
#include "support/command.hpp"

namespace boostbin {
namespace {

TEST(Parallel, RunsEveryTaskOnceInLoopAfterLoop) {
  for (const int threads : {1, 2, 7}) {
    with_threads(threads, [&] {
      ASSERT_EQ(worker_count(), threads);
      for (size_t count = 2; count < 300; ++count) {
        std::vector<int> runs(count);
        parallel_for(count, [&](size_t task) {
          const size_t worker = worker_index();
          parallel_for(2, [&](size_t) { runs[task] += worker_index() == worker ? 1 : 100; });
        });
        ASSERT_THAT(runs, testing::Each(2));
      }
    });
  }
}

TEST(Parallel, LeavesTheTeamToTheLoopsOfALoneTask) {
  std::vector<int> runs_by_worker(2);
  with_threads(2, [&] {
    parallel_for(0, [](size_t) { ADD_FAILURE() << "an empty loop ran a task"; });
    parallel_for(1, [&](size_t) {
      std::latch both_started(2);
      parallel_for(2, [&](size_t) {
        ++runs_by_worker[worker_index()];
        both_started.arrive_and_wait();
      });
    });
  });
  EXPECT_THAT(runs_by_worker, testing::Each(1));
}

TEST(Parallel, RethrowsTheLowestFailureAndCarriesOn) {
  with_threads(4, [] {
    for (int attempt = 0; attempt < 50; ++attempt) {
      const auto loop = [] {
        parallel_for(100, [](size_t task) {
          if (task >= 40) throw std::runtime_error(std::to_string(task));
        });
      };
      EXPECT_THAT(loop, testing::ThrowsMessage<std::runtime_error>("40"));
    }
  });
  EXPECT_THROW(with_threads(3, [] { throw std::logic_error("body"); }), std::logic_error);
}

TEST(Cores, ObeysTheAffinityMask) {
  cpu_set_t before;
  ASSERT_EQ(sched_getaffinity(0, sizeof before, &before), 0);
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  EXPECT_EQ(default_threads(), 1);
  sched_setaffinity(0, sizeof before, &before);
}

TEST(Cores, ObeysTheTightestQuotaOfVersionTwo) {
  const Workspace root;
  root.write("proc/self/cgroup", "0::/pods/one\n");
  root.write("sys/fs/cgroup/pods/one/cpu.max", "max 100000\n");
  EXPECT_EQ(quota_cores(root.path("")), std::nullopt);
  root.write("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
  EXPECT_EQ(quota_cores(root.path("")), 3);
  root.write("sys/fs/cgroup/cpu.max", "50000 100000\n");
  EXPECT_EQ(quota_cores(root.path("")), 1);
}

TEST(Cores, ObeysVersionOneWhereTheContainerSeesItsGroupAsTheRoot) {
  const Workspace root;
  root.write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(quota_cores(root.path("")), std::nullopt);
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
  EXPECT_EQ(quota_cores(root.path("")), 2);
}

}  // namespace
}  // namespace boostbin
