#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/cluster.hpp"

namespace boostbin {

/// The processes that `mpirun` or `srun` started. A process makes one, and if MPI itself fails, it
/// ends the job.
class MpiCluster final : public Cluster {
 public:
  MpiCluster();
  ~MpiCluster() override;

  [[nodiscard]] size_t rank() const override { return rank_; }
  [[nodiscard]] size_t size() const override { return size_; }
  [[nodiscard]] size_t rank_on_machine() const override { return rank_on_machine_; }
  [[nodiscard]] size_t ranks_on_own_cores() const override { return ranks_on_own_cores_; }

  void send(size_t to, std::string_view bytes) override;
  std::string receive(size_t from) override;
  void broadcast(size_t from, std::string& bytes) override;
  void allreduce(std::span<int64_t> numbers) override;
  void allreduce(std::span<double> numbers) override;

  /// Ends every rank at once. The launcher exits with `status`.
  [[noreturn]] static void abort(int status);

  /// What has gone through `allreduce`, which carries all the messages of a tree.
  struct Traffic {
    uint64_t sums = 0;
    uint64_t bytes = 0;
  };
  [[nodiscard]] Traffic traffic() const { return traffic_; }

 private:
  size_t rank_ = 0;
  size_t size_ = 1;
  size_t rank_on_machine_ = 0;
  size_t ranks_on_own_cores_ = 1;
  Traffic traffic_;
};

}  // namespace boostbin
