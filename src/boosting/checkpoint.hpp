#pragma once

// A checkpoint is the model so far and a fingerprint of the data. Everything else, from scores to
// the state of early stopping, comes back by replaying its trees. So any number of ranks may resume
// it.

#include <cstdint>
#include <string>
#include <vector>

#include "features/problem.hpp"
#include "model/model.hpp"

namespace boostbin {

class Checkpoint {
 public:
  /// `settings` are the run's, as `settings_toml` gives them.
  Checkpoint(std::string path, const Problem& problem, std::string settings);

  void save(const Model& model) const;
  /// The trees of the saved model, or none if there is no file yet. Throws if it was saved with
  /// other data or settings.
  [[nodiscard]] std::vector<Tree> saved_trees() const;

 private:
  std::string path_;
  const Problem& problem_;
  std::string settings_;
  uint64_t fingerprint_;
};

}  // namespace boostbin
