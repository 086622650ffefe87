#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "boostbin/select.hpp"
#include "data/side_column.hpp"
#include "folds/folds.hpp"
#include "metric/metric.hpp"
#include "training/fit.hpp"

namespace boostbin {

struct ScoredFold {
  Scored scored;
  FoldResult result;
};

/// A table, binned once and parted into folds, on which any number of settings can be tried.
class Study {
 public:
  /// Reads the data on the enclosing team of threads, with the text of the columns in `keep`.
  Study(Parameters parameters, const Folding& folding, const Names& keep = {});

  /// With what follows from the data filled in, but no automatic choice.
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  /// The model that every fold adds its trees to.
  [[nodiscard]] const Model& start() const { return table_.start; }
  [[nodiscard]] const Folds& folds() const { return folds_; }
  [[nodiscard]] std::span<const SideColumn> kept() const { return side_; }
  [[nodiscard]] Device& device() const { return *device_; }

  /// Copies of the rows: those outside the fold to train on, and the fold's own as validation rows.
  [[nodiscard]] Problem problem_of(uint32_t fold) const;
  [[nodiscard]] std::vector<Metric> metrics_of(const Targets& targets) const;
  /// Whether `value` of the first metric is better than `other`. Anything is better than NaN.
  [[nodiscard]] bool is_better(double value, double other) const {
    return first_metric_.improves(value, other);
  }
  [[nodiscard]] const std::string& metric_name() const { return first_metric_.name; }
  /// Trains as `train` would outside the fold, whose own rows steer nothing, and measures on it.
  [[nodiscard]] ScoredFold score(const Parameters& parameters, uint32_t fold) const;

 private:
  void make_folds(const Folding& folding);
  void warn_of_rare_classes() const;

  Parameters parameters_;
  std::unique_ptr<Device> device_;
  std::vector<SideColumn> side_;
  Problem table_;
  Folds folds_;
  Metric first_metric_;
};

/// The mean of the values that are not NaN, as a metric is on a fold where it has no meaning.
double mean_of_known(std::span<const double> values);

}  // namespace boostbin
