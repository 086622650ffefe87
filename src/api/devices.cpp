#include "api/devices.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

#include "api/check_table.hpp"
#include "boostbin/error.hpp"
#include "cpu/device.hpp"
#include "cuda/device.hpp"
#include "model/model_file.hpp"
#include "runtime/cores.hpp"
#include "runtime/parallel.hpp"
#include "text/counted.hpp"
#include "training/train.hpp"

namespace boostbin {
namespace {

/// Between them, these use every kind of storage and search.
std::vector<Parameters> check_recipes(const std::string& path) {
  Parameters common;
  common.data = Names{path};
  common.boosting.rounds = 2;
  common.tree.max_depth = 4;
  std::vector recipes(3, common);

  recipes[0].columns.label = "flag";
  recipes[0].columns.ignore = Names{"kind", "amount", "weight"};

  recipes[1].columns.label = "kind";
  recipes[1].columns.weight = "weight";
  recipes[1].columns.ignore = Names{"flag", "amount"};
  recipes[1].boosting.rounds = 1;
  recipes[1].tree.growth = Growth::leaf;
  recipes[1].tree.max_leaves = 10;
  recipes[1].tree.max_bins = 3000;
  recipes[1].tree.min_leaf_rows = 20;
  recipes[1].sampling.colsample_node = 0.7;

  recipes[2].columns.label = "amount";
  recipes[2].columns.ignore = Names{"flag", "kind", "weight"};
  recipes[2].task.objective = ObjectiveKind::tweedie;
  recipes[2].tree.monotone = std::map<std::string, int>{{"fine", 1}};
  recipes[2].sampling.sampling = Sampling::gradient;
  recipes[2].sampling.subsample = 0.2;
  return recipes;
}

/// Trains on the built-in table, which it keeps in a file that has no name.
class CheckTrainer {
 public:
  CheckTrainer() : file_(fdopen(memfd_create("table", MFD_CLOEXEC), "w"), &std::fclose) {
    constexpr uint32_t rows = 6000;
    if (!file_ || std::fputs(check_table(rows).c_str(), file_.get()) == EOF ||
        std::fflush(file_.get()) != 0) {
      throw DataError(fmt::format("cannot write the table to train on: {}", std::strerror(errno)));
    }
  }

  /// The bytes of every recipe's model.
  std::string models(Device& device, int threads) const {
    std::string bytes;
    with_threads(threads, [&] {
      for (const Parameters& recipe :
           check_recipes(fmt::format("/dev/fd/{}", fileno(file_.get())))) {
        bytes += encode_model(train_model(recipe, device).model);
      }
    });
    return bytes;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// While this lives, the CPU uses nothing better than one of Highway's targets.
struct TargetLimit {
  // A better target has a lower bit.
  explicit TargetLimit(int64_t target) { hwy::DisableTargets(target - 1); }
  TargetLimit(const TargetLimit&) = delete;
  TargetLimit& operator=(const TargetLimit&) = delete;
  ~TargetLimit() { hwy::DisableTargets(0); }
};

/// Empty, with the reason, if there is none.
std::vector<GpuFacts> gpus_or_reason(std::string& reason) {
  try {
    return list_gpus();
  } catch (const ResourceError& error) {
    reason = error.what();
    return {};
  }
}

}  // namespace

std::string describe_devices() {
  std::string text = fmt::format("cpu     {};", counted(default_threads(), "thread"));
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    text += fmt::format(" {}", hwy::TargetName(target));
  }
  text += '\n';

  std::string reason;
  int ordinal = 0;
  for (const GpuFacts& gpu : gpus_or_reason(reason)) {
    text += fmt::format("cuda:{:<3}{}; sm_{}, {} multiprocessors, {} MiB, {} GB/s\n", ordinal++,
                        gpu.name, gpu.architecture, gpu.multiprocessors, gpu.memory_bytes >> 20,
                        gpu.bytes_per_second / 1'000'000'000);
  }
  return reason.empty() ? text : fmt::format("{}cuda    none: {}\n", text, reason);
}

void check_devices(const std::function<void(const std::string&)>& report) {
  const CheckTrainer trainer;
  const std::string expected = trainer.models(*open_cpu_device(), 1);
  bool all_agree = true;
  const auto check = [&](const std::string& name, const auto& open) {
    std::string verdict;
    try {
      if (trainer.models(*open(), 0) != expected) verdict = "DIFFERENT models";
    } catch (const ResourceError& error) {
      verdict = fmt::format("FAILED: {}", error.what());
    }
    all_agree &= verdict.empty();
    report(fmt::format("{:16}{}\n", name, verdict.empty() ? "same models" : verdict));
  };

  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const TargetLimit limit(target);
    check(fmt::format("cpu {}", hwy::TargetName(target)), [] { return open_cpu_device(); });
  }
  std::string reason;
  for (size_t ordinal = 0, count = gpus_or_reason(reason).size(); ordinal < count; ++ordinal) {
    check(fmt::format("cuda:{}", ordinal), [&] { return open_cuda_device(ordinal); });
  }
  if (!all_agree) {
    throw ResourceError("a device failed the check",
                        "do not train on it, and report the output of this command");
  }
}

}  // namespace boostbin
