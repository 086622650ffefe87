#include "cpu/bundles.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/bit_field.hpp"
#include "runtime/parallel.hpp"

namespace boostbin::cpu {
namespace {

constexpr uint32_t byte_codes = 256;

struct Radix {
  uint32_t value = 0;

  void merge(Radix other) { value = std::max(value, other.value); }
};

/// The bins up to the highest in use: the missing bin, and any other at the top, may be empty.
uint32_t radix_of(const DenseColumn& column, uint32_t bin_count, uint32_t rows) {
  if (bin_count > (byte_codes / 2) + 1 && bin_count != byte_codes + 1) return bin_count;
  uint32_t highest = 0;
  std::array<Bin, 4096> bins{};
  for (size_t first = 0; first < rows && highest + 1 < bin_count; first += bins.size()) {
    const auto some = std::span(bins).first(std::min(bins.size(), rows - first));
    column.read(first, some);
    highest = std::max<uint32_t>(highest, std::ranges::max(some));
  }
  return highest + 1;
}

struct ExclusiveSet {
  Digit digit;
  /// A bit for each row that a feature of the set has.
  Buffer<uint32_t> words;
  size_t filled = 0;

  bool try_add(uint32_t feature, const FeatureBins& bins, const SparseColumns& sparse,
               Cluster& cluster) {
    if (digit.radix + bins.count > byte_codes) return false;
    const std::span<const uint32_t> own = sparse.rows(bins);
    const BitSpan<uint32_t> rows{words.data(), words.size()};
    if (cluster.any(std::ranges::any_of(own, [&](uint32_t row) { return rows.test(row); })))
      return false;
    for (const uint32_t row : own) rows.set(row);
    filled += sparse.count(bins.first, bins.count);
    digit.features.push_back(feature);
    for (uint32_t entry = bins.first; entry < bins.first + bins.count; ++entry) {
      if (sparse.count(entry) != 0) digit.entries.push_back(entry);
    }
    digit.radix = digit.entries.size() + 1;
    return true;
  }
};

/// Greedy, the fullest feature first, and checked on every row. Returns the features left over.
std::vector<uint32_t> list_exclusive(std::vector<uint32_t> features, const Dataset& data,
                                     const SparseColumns& sparse, std::vector<Digit>& digits) {
  const BinMatrix& matrix = data.bins;
  std::ranges::stable_sort(features, std::greater(), [&](uint32_t feature) {
    return sparse.count(matrix.features()[feature].first, matrix.features()[feature].count);
  });
  // Both limits keep the search short on data such as text, which has nothing to bundle.
  constexpr size_t most_sets = 64;
  constexpr size_t most_misfits = 256;
  std::vector<ExclusiveSet> sets;
  std::vector<uint32_t> left_over;
  for (const uint32_t feature : features) {
    const auto accepts = [&](ExclusiveSet& set) {
      return set.try_add(feature, matrix.features()[feature], sparse, data.targets.cluster());
    };
    if (left_over.size() < most_misfits && std::ranges::any_of(sets, accepts)) continue;
    if (sets.size() < most_sets) {
      ExclusiveSet fresh{.words = Buffer<uint32_t>(words_for_bits(matrix.rows))};
      if (accepts(fresh)) {
        sets.push_back(std::move(fresh));
        continue;
      }
    }
    left_over.push_back(feature);
  }

  // A cell in every row costs about as much as a sparse entry in every third.
  const auto is_thin = [&](const ExclusiveSet& set) {
    return set.filled < data.targets.all_rows() / 3;
  };
  const bool replaces_sparse = left_over.empty() && std::ranges::count_if(sets, is_thin) <= 8;
  for (ExclusiveSet& set : sets) {
    if (replaces_sparse || !is_thin(set)) {
      digits.push_back(std::move(set.digit));
    } else {
      left_over.insert(left_over.end(), set.digit.features.begin(), set.digit.features.end());
    }
  }
  std::ranges::sort(left_over);
  return left_over;
}

/// Best fit, the largest digit first.
std::vector<Bundle> join_digits(std::vector<Digit> digits, uint32_t most_codes) {
  std::ranges::stable_sort(digits, std::greater(), &Digit::radix);
  std::vector<Bundle> bundles;
  std::array<std::vector<size_t>, byte_codes + 1> with_codes;
  for (Digit& digit : digits) {
    uint32_t codes = most_codes / digit.radix;
    while (codes > 0 && with_codes[codes].empty()) --codes;
    size_t index = bundles.size();
    if (codes == 0) {
      bundles.emplace_back();
    } else {
      index = with_codes[codes].back();
      with_codes[codes].pop_back();
    }
    Bundle& bundle = bundles[index];
    bundle.codes *= digit.radix;
    bundle.digits.push_back(std::move(digit));
    if (bundle.codes <= byte_codes) with_codes[bundle.codes].push_back(index);
  }
  return bundles;
}

}  // namespace

Bundling bundle_features(const Dataset& data, const SparseColumns& sparse) {
  const BinMatrix& matrix = data.bins;
  std::vector<Digit> digits;
  std::vector<uint32_t> rare;
  for (uint32_t feature = 0; feature < matrix.features().size(); ++feature) {
    if (matrix.features()[feature].sparse) {
      rare.push_back(feature);
    } else {
      digits.push_back({.features = {feature}});
    }
  }
  std::vector<Radix> radices(digits.size());
  parallel_for(digits.size(), [&](size_t index) {
    const uint32_t feature = digits[index].features.front();
    radices[index] = {
        radix_of(matrix.columns[feature], matrix.features()[feature].count, matrix.rows)};
  });
  data.targets.cluster().merge_each(radices);
  for (size_t index = 0; index < digits.size(); ++index) digits[index].radix = radices[index].value;
  std::vector<uint32_t> unbundled = list_exclusive(std::move(rare), data, sparse, digits);
  // Every node pays to take a joint histogram apart, which only enough rows repay.
  const uint32_t most_codes = std::clamp(data.targets.all_rows() / 48, 4U, byte_codes);
  return {join_digits(std::move(digits), most_codes), std::move(unbundled)};
}

}  // namespace boostbin::cpu
