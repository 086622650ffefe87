#include "mpi_cluster.hpp"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "runtime/log.hpp"

namespace boostbin {
namespace {

/// MPI counts in `int`, so a long array goes as several.
template <typename T>
void in_pieces(std::span<T> all, const auto& transfer) {
  constexpr size_t piece = size_t{1} << 27;
  for (size_t first = 0; first < all.size(); first += piece) {
    transfer(&all[first], static_cast<int>(std::min(piece, all.size() - first)));
  }
}

template <typename T>
void add_in_place(std::span<T> numbers, MPI_Datatype type, MpiCluster::Traffic& traffic) {
  ++traffic.sums;
  traffic.bytes += numbers.size_bytes();
  in_pieces(numbers, [&](T* first, int count) {
    MPI_Allreduce(MPI_IN_PLACE, first, count, type, MPI_SUM, MPI_COMM_WORLD);
  });
}

size_t ask(int (*question)(MPI_Comm, int*), MPI_Comm group) {
  int answer = 0;
  question(group, &answer);
  return answer;
}

size_t count_ranks_on_own_cores(MPI_Comm machine) {
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> all(ask(MPI_Comm_size, machine));
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, machine);
  return std::ranges::count_if(all,
                               [&](const cpu_set_t& other) { return CPU_EQUAL(&own, &other); });
}

}  // namespace

MpiCluster::MpiCluster() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  if (provided < MPI_THREAD_FUNNELED) {
    log::write(log::Level::error,
               "this MPI does not let a rank have threads, which boostbin needs");
    abort(3);
  }
  rank_ = ask(MPI_Comm_rank, MPI_COMM_WORLD);
  size_ = ask(MPI_Comm_size, MPI_COMM_WORLD);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  rank_on_machine_ = ask(MPI_Comm_rank, machine);
  ranks_on_own_cores_ = count_ranks_on_own_cores(machine);
  MPI_Comm_free(&machine);
}

MpiCluster::~MpiCluster() { MPI_Finalize(); }

void MpiCluster::send(size_t to, std::string_view bytes) {
  const uint64_t length = bytes.size();
  MPI_Send(&length, 1, MPI_UINT64_T, static_cast<int>(to), 0, MPI_COMM_WORLD);
  in_pieces(std::span(bytes), [&](const char* first, int count) {
    MPI_Send(first, count, MPI_BYTE, static_cast<int>(to), 0, MPI_COMM_WORLD);
  });
}

std::string MpiCluster::receive(size_t from) {
  uint64_t length = 0;
  MPI_Recv(&length, 1, MPI_UINT64_T, static_cast<int>(from), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  std::string bytes(length, 0);
  in_pieces(std::span(bytes), [&](char* first, int count) {
    MPI_Recv(first, count, MPI_BYTE, static_cast<int>(from), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  });
  return bytes;
}

void MpiCluster::broadcast(size_t from, std::string& bytes) {
  uint64_t length = bytes.size();
  MPI_Bcast(&length, 1, MPI_UINT64_T, static_cast<int>(from), MPI_COMM_WORLD);
  bytes.resize(length);
  in_pieces(std::span(bytes), [&](char* first, int count) {
    MPI_Bcast(first, count, MPI_BYTE, static_cast<int>(from), MPI_COMM_WORLD);
  });
}

void MpiCluster::allreduce(std::span<int64_t> numbers) {
  add_in_place(numbers, MPI_INT64_T, traffic_);
}

void MpiCluster::allreduce(std::span<double> numbers) {
  add_in_place(numbers, MPI_DOUBLE, traffic_);
}

void MpiCluster::abort(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
  // The standard asks only for a best attempt.
  std::_Exit(status);
}

}  // namespace boostbin
