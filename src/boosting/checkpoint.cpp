#include "boosting/checkpoint.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <span>
#include <utility>

#include "boostbin/error.hpp"
#include "boosting/fingerprint.hpp"
#include "config/settings.hpp"
#include "model/model_file.hpp"
#include "model/model_settings.hpp"
#include "runtime/log.hpp"
#include "runtime/pager.hpp"
#include "storage/container.hpp"
#include "storage/output_file.hpp"

namespace boostbin {
namespace {

constexpr FileKind checkpoint_kind{.magic = "BBINCKPT", .noun = "checkpoint", .version = 1};

void check_same_run(const Checkpoint& saved, const Plan& plan, const Model& start,
                    uint64_t fingerprint) {
  const std::string& path = *plan.boosting.checkpoint;
  const std::string remedy = "resume with what the run began with, or drop --resume to start again";
  const Model& model = saved.model;
  const bool other_data = saved.fingerprint != fingerprint || model.schema != start.schema ||
                          model.lookups != start.lookups || model.objective != start.objective ||
                          (model.task().kind == TaskKind::quantiles &&
                           model.quantiles != rising_quantiles(plan.task)) ||
                          model.trees.size() < start.trees.size();
  if (const std::string setting = first_difference(saved.settings, plan); !setting.empty()) {
    // Either can be behind the other: settings change the bins, and data the objective.
    throw UsageError(fmt::format("{}: the checkpoint was made {}with other settings: {}", path,
                                 other_data ? "from other data, or " : "", setting),
                     remedy);
  }
  if (other_data) throw DataError(path + ": the checkpoint was made from other data", remedy);
}

}  // namespace

std::optional<Checkpoint> checkpoint_to_resume(const BoostingParameters& boosting,
                                               Cluster& cluster) {
  if (!*boosting.resume) return std::nullopt;
  const std::string& path = *boosting.checkpoint;
  // Only the root's machine need have the file.
  std::string bytes;
  if (std::error_code ignored; cluster.is_root() && std::filesystem::exists(path, ignored)) {
    bytes = read_container(path, checkpoint_kind);
  }
  cluster.broadcast(0, bytes);
  if (bytes.empty()) {
    log::info("{} has no rounds to resume, so training starts afresh", path);
    return std::nullopt;
  }
  ContainerReader file(bytes, checkpoint_kind, path);
  Checkpoint saved{file.section("DATA").get<uint64_t>(),
                   decode_model(file.section("MODL").get_text(), path)};
  file.finish();
  saved.settings = recorded_settings(saved.model, path);
  return saved;
}

CheckpointedRounds::CheckpointedRounds(const Plan& plan, const Problem& problem,
                                       std::optional<Checkpoint> resumed)
    : plan_(plan),
      cluster_(problem.training.data.targets.cluster()),
      fingerprint_(fingerprint_of(problem)),
      next_tree_(problem.start.trees.size()) {
  if (!resumed) return;
  check_same_run(*resumed, plan, problem.start, fingerprint_);
  saved_trees_ = std::move(resumed->model.trees);
  log::info("resuming from {}", *plan.boosting.checkpoint);
}

void CheckpointedRounds::step(BoostingRun& run) {
  if (is_replaying()) {
    const std::span round = std::span(saved_trees_).subspan(next_tree_, run.model().outputs());
    run.replay_round(round);
    for (Tree& tree : round) tree = Tree();
    next_tree_ += round.size();
  } else {
    run.step();
    if (run.model().rounds() % *plan_.boosting.checkpoint_every == 0) save(run.model());
  }
  if (!cluster_.any(interrupt_pending())) return;
  save(run.model());
  // No rank may end the job before the root has saved.
  cluster_.barrier();
  throw_if_interrupted("the checkpoint is saved: add --resume to go on");
}

void CheckpointedRounds::save(const Model& model) const {
  if (is_replaying() || !cluster_.is_root()) return;
  close_pages();
  ByteWriter data;
  data.put(fingerprint_);
  ByteWriter so_far;
  so_far.put_text(encode_model(model, settings_toml(plan_)));
  ContainerWriter file(checkpoint_kind);
  file.add("DATA", data);
  file.add("MODL", so_far);
  write_file(*plan_.boosting.checkpoint, std::move(file).finish());
}

}  // namespace boostbin
