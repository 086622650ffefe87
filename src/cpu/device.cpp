#include "cpu/device.hpp"

#include <algorithm>

#include "cpu/backend.hpp"
#include "cpu/binner.hpp"
#include "cpu/row_order.hpp"
#include "cpu/tiles.hpp"
#include "runtime/pager.hpp"
#include "runtime/parallel.hpp"

namespace boostbin::cpu {
namespace {

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(size_t histogram_bytes) : histogram_bytes_(histogram_bytes) {}

  std::unique_ptr<Binner> make_binner() override { return std::make_unique<CpuBinner>(); }
  std::unique_ptr<Backend> make_backend(const BackendInput& input) override {
    return cpu::make_backend(input, histogram_bytes_);
  }
  [[nodiscard]] bool allows_parallel_backends() const override {
    // Each would count on the same spare memory.
    return Pager::active() == nullptr;
  }

  [[nodiscard]] BackendMemory memory_for(const CutMatrix& cuts, uint32_t rows,
                                         size_t nodes) const override {
    const size_t bins = cuts.total_bins();
    // Each thread fills one tile's histogram at a time, and the sparse features are all one tile.
    const bool has_sparse = std::ranges::any_of(cuts.features(), &FeatureBins::sparse);
    const size_t tile_bins = has_sparse ? bins : std::min<size_t>(bins, 1 << 16);
    const size_t each_thread = (nodes > 0 ? 64 * tile_bins : 0) + (size_t{1} << 19);
    const size_t layout = (32 * bins) + (512 * cuts.features().size());
    // Each block notes where each node lies in it, in a list that grows by doubling.
    const size_t places = (rows / most_block_rows) * 2 * nodes * sizeof(Range);
    return {.fixed_bytes = (worker_count() * each_thread) + layout + places,
            .hot_row_bytes = sizeof(BlockRow) + gradient_slot_bytes};
  }

 private:
  size_t histogram_bytes_;
};

}  // namespace
}  // namespace boostbin::cpu

std::unique_ptr<boostbin::Device> boostbin::open_cpu_device(size_t histogram_bytes) {
  return std::make_unique<cpu::CpuDevice>(histogram_bytes);
}
