#pragma once

#include <filesystem>
#include <optional>

namespace boostbin {

/// `OMP_NUM_THREADS`, or else an equal part, for each of `processes`, of the cores that this one
/// may use: its CPU affinity, capped by its container's quota.
int default_threads(size_t processes = 1);

/// What `ulimit -v` allows, in bytes.
size_t address_space_limit();

/// `wanted`, or as many threads as fit in a quarter of the address space that `ulimit -v` allows.
int threads_that_fit(int wanted);

/// The tightest CPU quota, in whole cores, on this process's control group (version 1 or 2) and
/// the groups above it. `root` stands for `/`.
std::optional<int> quota_cores(const std::filesystem::path& root);

}  // namespace boostbin
