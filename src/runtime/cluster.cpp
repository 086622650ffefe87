#include "runtime/cluster.hpp"

#include <fmt/core.h>

#include <numeric>
#include <stdexcept>

#include "boostbin/error.hpp"

namespace boostbin {
namespace {

class LoneProcess final : public Cluster {
 public:
  [[nodiscard]] size_t rank() const override { return 0; }
  [[nodiscard]] size_t size() const override { return 1; }
  [[nodiscard]] size_t rank_on_machine() const override { return 0; }
  [[nodiscard]] size_t ranks_on_own_cores() const override { return 1; }

  void send(size_t /*to*/, std::string_view /*bytes*/) override { fail_no_other_rank(); }
  std::string receive(size_t /*from*/) override { fail_no_other_rank(); }
  void broadcast(size_t /*from*/, std::string& /*bytes*/) override {}
  void allreduce(std::span<int64_t> /*numbers*/) override {}
  void allreduce(std::span<double> /*numbers*/) override {}

 private:
  [[noreturn]] static void fail_no_other_rank() {
    throw std::logic_error("there is no other rank");
  }
};

std::string saved_bytes(const Cluster::Mergeable& part) {
  ByteWriter writer;
  part.save(writer);
  return writer.bytes();
}

void merge_bytes(const Cluster::Mergeable& part, const std::string& bytes) {
  ByteReader reader(bytes, "a message from another rank");
  part.merge(reader);
  reader.expect_end();
}

}  // namespace

uint64_t Cluster::allreduce_sum(uint64_t own) {
  auto sum = static_cast<int64_t>(own);
  allreduce({&sum, 1});
  return sum;
}

bool Cluster::agrees_with_root(std::string_view facts) {
  std::string of_root(is_root() ? facts : std::string_view());
  broadcast(0, of_root);
  return of_root == facts;
}

void require_same_file(Cluster& cluster, const std::string& name,
                       const std::function<std::string()>& telling_bytes) {
  if (cluster.is_alone() || cluster.agrees_with_root(telling_bytes())) return;
  throw DataError(fmt::format("{}: rank {} sees another file than rank 0", name, cluster.rank()),
                  "give every rank the same files, as on a shared file system");
}

void Cluster::merge_to_root(const Mergeable& part) {
  size_t step = 1;
  for (; step < size() && rank() % (2 * step) == 0; step *= 2) {
    if (rank() + step < size()) merge_bytes(part, receive(rank() + step));
  }
  if (is_root()) return;
  send(rank() - step, saved_bytes(part));
  part.clear();
}

void Cluster::merge(const Mergeable& part) {
  if (is_alone()) return;
  merge_to_root(part);
  std::string whole = is_root() ? saved_bytes(part) : std::string();
  broadcast(0, whole);
  if (!is_root()) merge_bytes(part, whole);
}

Cluster& lone_process() {
  static LoneProcess alone;
  return alone;
}

Shard shard_of(Cluster& cluster, uint32_t own_rows) {
  const std::vector<uint32_t> rows = cluster.allgather_one(own_rows);
  const auto own = rows.begin() + static_cast<ptrdiff_t>(cluster.rank());
  return {&cluster, std::accumulate(rows.begin(), own, 0U),
          std::accumulate(own + 1, rows.end(), 0U)};
}

}  // namespace boostbin
