#pragma once

// The options of the commands that train.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "boostbin/select.hpp"
#include "command.hpp"
#include "config/parameter_reader.hpp"

namespace boostbin {

/// A config, and every key as a flag.
class TrainingOptions {
 public:
  void add_to(Command& command);

  /// Reads the config, and returns its keys together with the flags. Call it once.
  const Parameters& read();
  [[nodiscard]] const std::string& config() const { return config_; }
  /// Refuses an output that would replace the config.
  void protect_config(const std::string& output) const;

 private:
  std::string config_;
  ParameterReader reader_;
  Parameters parameters_;
};

class FoldingOptions {
 public:
  void add_to(Command& command);
  [[nodiscard]] Folding folding() const;

 private:
  Folding folding_;
  std::optional<size_t> folds_;
};

}  // namespace boostbin
