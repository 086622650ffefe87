#include <array>
#include <bit>

#include "cuda/gradients.hpp"
#include "cuda/team.cuh"
#include "objective/pointwise.hpp"

namespace boostbin::cuda {
namespace {

BOOSTBIN_DEVICE float weight_of(const DeviceTargets& targets, size_t row) {
  return targets.weights.size == 0 ? 1.0F : targets.weights[row];
}

__global__ void pointwise_kernel(DeviceSpan<const PointwiseLoss> losses, DeviceTargets targets,
                                 DeviceSpan<const double> scores, DeviceSpan<Gradient> gradients) {
  const size_t rows = targets.labels.size;
  for (size_t output = 0; output < losses.size; ++output) {
    const PointwiseLoss loss = losses[output];
    with_loss_kind(loss.kind, [&]<LossKind Kind>() {
      for (const size_t row : grid_range(rows)) {
        const size_t place = (output * rows) + row;
        const Gradient gradient =
            pointwise_gradient<Kind>(scores[place], targets.labels[row], loss.parameter);
        gradients[place] = weighted(gradient, weight_of(targets, row));
      }
    });
  }
}

__global__ void softmax_kernel(size_t classes, double hessian_factor, DeviceTargets targets,
                               DeviceSpan<const double> scores, DeviceSpan<Gradient> gradients) {
  const size_t rows = targets.labels.size;
  for (const size_t row : grid_range(rows)) {
    double largest = scores[row];
    for (size_t place = row; place < scores.size; place += rows) {
      largest = larger(largest, scores[place]);
    }
    float sum = 0;
    for (size_t place = row; place < scores.size; place += rows) {
      sum += softmax_term(scores[place], largest);
    }
    const auto label = static_cast<size_t>(targets.labels[row]);
    for (size_t output = 0; output < classes; ++output) {
      const size_t place = (output * rows) + row;
      const Gradient gradient = softmax_gradient(softmax_term(scores[place], largest), sum,
                                                 output == label, hessian_factor);
      gradients[place] = weighted(gradient, weight_of(targets, row));
    }
  }
}

/// A gradient's sizes as integers. They sort as the floats do, with NaN above infinity.
struct SizeBits {
  uint32_t first = 0;
  uint32_t second = 0;
};

BOOSTBIN_DEVICE SizeBits size_bits(Gradient gradient) {
  return {copy_bits<uint32_t>(gradient.first) & ~SortKey::sign,
          copy_bits<uint32_t>(gradient.second) & ~SortKey::sign};
}

__global__ void summarise_kernel(DeviceSpan<const Gradient> gradients,
                                 DeviceSpan<const uint32_t> probe_rows, DeviceSpan<Gradient> probe,
                                 SizeBits* largest) {
  for (const size_t index : grid_range(probe.size)) probe[index] = gradients[probe_rows[index]];

  const auto combine = [](SizeBits one, SizeBits other) {
    return SizeBits{larger(one.first, other.first), larger(one.second, other.second)};
  };
  SizeBits sizes;
  for (const size_t row : grid_range(gradients.size)) {
    sizes = combine(sizes, size_bits(gradients[row]));
  }
  sizes = reduce_block(sizes, shared_memory<SizeBits>(), combine);
  if (threadIdx.x == 0) {
    atomicMax(&largest->first, sizes.first);
    atomicMax(&largest->second, sizes.second);
  }
}

}  // namespace

void compute_gradients(Stream& stream, std::span<const PointwiseLoss> losses, DeviceTargets targets,
                       DeviceSpan<const double> scores, DeviceSpan<Gradient> gradients) {
  const LaunchShape shape = fill_card(stream, targets.labels.size);
  if (losses.front().kind == LossKind::softmax) {
    launch(stream, softmax_kernel, shape, losses.size(), losses.front().parameter, targets, scores,
           gradients);
  } else {
    launch(stream, pointwise_kernel, shape, stream.send(losses), targets, scores, gradients);
  }
}

GradientSummary summarise(Stream& stream, DeviceSpan<const Gradient> gradients,
                          std::span<const uint32_t> probe_rows) {
  const DeviceSpan<SizeBits> largest = stream.send(std::array<SizeBits, 1>{});
  const DeviceSpan<uint32_t> rows = stream.send(probe_rows);
  const DeviceSpan<Gradient> probe = stream.scratch<Gradient>(probe_rows.size());
  LaunchShape shape = fill_card(stream, gradients.size);
  shape.shared_bytes = shape.threads * sizeof(SizeBits);
  launch(stream, summarise_kernel, shape, gradients, rows, probe, largest.data);

  const std::span<const SizeBits> sizes = stream.fetch(largest);
  const std::span<const Gradient> probed = stream.fetch(probe);
  stream.wait();
  return {std::bit_cast<Gradient>(sizes.front()), {probed.begin(), probed.end()}};
}

}  // namespace boostbin::cuda
