#include "support/random_data.hpp"

#include <map>
#include <numeric>
#include <utility>

#include "base/random.hpp"
#include "binning/bin_matrix_builder.hpp"

namespace boostbin::test {
namespace {

CutMatrix cuts_for(const std::vector<RandomFeature>& features) {
  CutMatrix cuts;
  for (const RandomFeature& feature : features) {
    if (feature.categorical) {
      cuts.add_categorical(std::vector<uint32_t>(feature.bins - 1, 1));
    } else {
      std::vector<float> edges(feature.bins - 2);
      std::iota(edges.begin(), edges.end(), 0.5F);
      cuts.add_numeric(edges);
    }
    if (feature.density < 1) cuts.make_last_sparse(feature.common);
  }
  return cuts;
}

}  // namespace

Dataset random_dataset(uint32_t rows, const std::vector<RandomFeature>& features, uint64_t seed) {
  const RandomKey root(seed);
  std::vector<Bin> bins;
  std::vector<double> signal(rows);
  std::map<uint32_t, double> taken;
  for (size_t index = 0; index < features.size(); ++index) {
    const RandomFeature& feature = features[index];
    const RandomKey key = root.child(index);
    const RandomKey missing_count = key.child(1);
    const RandomKey effects = key.child(2);
    // Exclusive features share one draw, and each claims its own stretch of it.
    const bool exclusive = feature.exclusive_set > 0;
    const RandomKey presence =
        exclusive ? root.child(1000000 + feature.exclusive_set) : key.child(3);
    const double from = exclusive ? taken[feature.exclusive_set] : 0;
    taken[feature.exclusive_set] = from + feature.density;
    for (uint32_t row = 0; row < rows; ++row) {
      Bin bin = missing_count.unit(row) < feature.missing ? feature.bins - 1
                                                          : key.below(row, feature.bins - 1);
      const double draw = presence.unit(row);
      if (draw < from || draw >= from + feature.density) bin = feature.common;
      bins.push_back(bin);
      signal[row] += effects.unit(feature.categorical ? bin : 4 * bin / (feature.bins - 1)) - 0.5;
    }
  }

  BinMatrixBuilder builder(cuts_for(features), rows, 0);
  builder.add({.rows = rows}, bins);
  Dataset dataset{.bins = std::move(builder).finish()};
  const double mean = std::accumulate(signal.begin(), signal.end(), 0.0) / rows;
  for (uint32_t row = 0; row < rows; ++row) {
    dataset.targets.labels.push_back(signal[row] - mean + root.unit(row) > 0.5 ? 1 : 0);
  }
  return dataset;
}

std::vector<RandomFeature> assorted_features() {
  std::vector<RandomFeature> features{{},
                                      {.missing = 0.2},
                                      {.bins = 2},
                                      {.bins = 3},
                                      {.bins = 4, .missing = 0.1},
                                      {.bins = 7},
                                      {.bins = 16, .missing = 0.3},
                                      {.bins = 17},
                                      {.bins = 257},
                                      {.bins = 700, .missing = 0.05},
                                      {.bins = 8, .categorical = true, .missing = 0.1},
                                      {.bins = 301, .categorical = true}};
  for (uint32_t index = 0; index < 6; ++index) {
    const uint32_t bins = 3 + (index * 2);
    const auto common = static_cast<Bin>(index % 3 == 2 ? bins - 1 : index % 3);
    features.push_back(
        {.bins = bins, .missing = 0.1, .density = 0.1, .common = common, .exclusive_set = 1});
    features.push_back({.bins = 150 * bins, .missing = 0.1, .density = 0.1, .common = common});
    features.push_back({.bins = bins, .density = 0.08, .common = common});
  }
  return features;
}

}  // namespace boostbin::test
