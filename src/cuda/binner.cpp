#include "cuda/binner.hpp"

#include <algorithm>
#include <mutex>

#include "cuda/binning.hpp"

namespace boostbin::cuda {
namespace {

/// A batch of samples is closed when it has this many values, which take 24 bytes each.
constexpr size_t batch_values = size_t{8} << 20;

template <typename T>
void append(std::vector<T>& all, std::span<const T> more) {
  all.insert(all.end(), more.begin(), more.end());
}

/// A `SampleBatch` on the host.
struct GatheredSamples {
  std::vector<SampleTask> tasks;
  std::vector<float> values;
  std::vector<uint32_t> weights;
  size_t cut_capacity = 0;

  void add(const ColumnSample& sample, uint32_t bins) {
    const auto count = static_cast<uint32_t>(sample.values.size());
    tasks.push_back({.first = values.size(), .first_cut = cut_capacity, .count = count});
    append<float>(values, sample.values);
    for (size_t index = 0; index < count; ++index) weights.push_back(sample.weight(index));
    cut_capacity += std::min(count, bins);
  }
};

class CudaBinner final : public Binner {
 public:
  explicit CudaBinner(int ordinal) : stream_(ordinal) {}

  std::vector<std::vector<float>> choose_cuts(std::span<const ColumnSample> samples,
                                              uint32_t bins) override {
    // A small card takes smaller batches.
    const size_t most_values = std::min(batch_values, free_bytes() / 64);
    std::vector<std::vector<float>> cuts;
    while (cuts.size() < samples.size()) {
      GatheredSamples batch;
      for (const ColumnSample& sample : samples.subspan(cuts.size())) {
        batch.add(sample, bins);
        if (batch.values.size() >= most_values) break;
      }
      add_cuts(batch, bins, cuts);
    }
    return cuts;
  }

  void use_cuts(const CutMatrix& matrix) override {
    std::vector<float> cuts;
    std::vector<Bin> category_bins;
    for (size_t feature = 0; feature < matrix.features().size(); ++feature) {
      append(cuts, matrix.cuts(feature));
      append(category_bins, matrix.category_bins(feature));
    }
    cuts_ = stream_.upload(cuts);
    category_bins_ = stream_.upload(category_bins);

    std::vector<FeatureCuts> features;
    FeatureCuts next{.cuts = cuts_.data(), .category_bins = category_bins_.data()};
    for (size_t feature = 0; feature < matrix.features().size(); ++feature) {
      next.bins = matrix.features()[feature];
      features.push_back(next);
      next.cuts += matrix.cuts(feature).size();
      next.category_bins += matrix.category_bins(feature).size();
    }
    features_ = stream_.upload(features);
  }

  void assign_bins(const RowBlock& block, std::span<Bin> bins) override {
    const std::scoped_lock lock(mutex_);
    stream_.use_on_this_thread();
    const DeviceBlock sent{stream_.send(block.values), stream_.send(block.columns).data,
                           block.rows};
    const DeviceSpan<Bin> found = stream_.scratch<Bin>(block.values.size());
    cuda::assign_bins(stream_, features_.view(), sent, found.data);
    const std::span<const Bin> fetched = stream_.fetch(found);
    stream_.wait();
    std::ranges::copy(fetched, bins.begin());
  }

 private:
  void add_cuts(const GatheredSamples& batch, uint32_t bins,
                std::vector<std::vector<float>>& cuts) {
    DeviceBuffer<float> values = stream_.upload(batch.values);
    const DeviceBuffer<uint32_t> weights = stream_.upload(batch.weights);
    DeviceBuffer<uint64_t> spare(2 * batch.values.size());
    const DeviceSpan<SampleTask> tasks = stream_.send(batch.tasks);
    // Not every column fills its part, and all of it is fetched.
    const DeviceSpan<float> all_cuts = stream_.scratch<float>(batch.cut_capacity);
    stream_.clear(all_cuts);
    cuda::choose_cuts(stream_, {tasks, values.data(), weights.data(), spare.edit(), all_cuts.data},
                      bins);

    const std::span<const SampleTask> done = stream_.fetch(tasks);
    const std::span<const float> found = stream_.fetch(all_cuts);
    stream_.wait();
    for (const SampleTask& task : done) {
      append(cuts.emplace_back(), found.subspan(task.first_cut, task.cut_count));
    }
  }

  std::mutex mutex_;
  Stream stream_;
  DeviceBuffer<float> cuts_;
  DeviceBuffer<Bin> category_bins_;
  DeviceBuffer<FeatureCuts> features_;
};

}  // namespace

std::unique_ptr<Binner> make_binner(int ordinal) { return std::make_unique<CudaBinner>(ordinal); }

}  // namespace boostbin::cuda
