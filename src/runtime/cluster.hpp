#pragma once

// The processes that train one model together, each on a contiguous shard of the rows. A plain run
// is a cluster of one. Every call but `send` and `receive` is collective: all ranks make it, in the
// same order, from their main thread.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/bytes.hpp"

namespace boostbin {

template <typename Values>
concept PlainArray = std::ranges::contiguous_range<Values> &&
                     std::is_trivially_copyable_v<std::ranges::range_value_t<Values>>;

std::string_view bytes_of(const PlainArray auto& values) {
  const std::span bytes = std::as_bytes(std::span(values));
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void append_bytes(PlainArray auto& values, std::string_view bytes) {
  const size_t before = values.size();
  values.resize(before + (bytes.size() / sizeof values[0]));
  if (!bytes.empty()) std::memcpy(static_cast<void*>(&values[before]), bytes.data(), bytes.size());
}

class Cluster {
 public:
  Cluster() = default;
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  virtual ~Cluster() = default;

  [[nodiscard]] virtual size_t rank() const = 0;
  [[nodiscard]] virtual size_t size() const = 0;
  /// This rank's number among those on its machine.
  [[nodiscard]] virtual size_t rank_on_machine() const = 0;
  /// How many ranks, with this one, may run on the very cores that it may.
  [[nodiscard]] virtual size_t ranks_on_own_cores() const = 0;

  virtual void send(size_t to, std::string_view bytes) = 0;
  virtual std::string receive(size_t from) = 0;
  virtual void broadcast(size_t from, std::string& bytes) = 0;
  /// Replaces each number by its sum over the ranks.
  virtual void allreduce(std::span<int64_t> numbers) = 0;
  /// The same for whole numbers whose sums stay below 2^53, and so have no order.
  virtual void allreduce(std::span<double> numbers) = 0;

  [[nodiscard]] bool is_alone() const { return size() == 1; }
  /// The root logs, writes files, and does what needs all the rows in one place.
  [[nodiscard]] bool is_root() const { return rank() == 0; }

  uint64_t allreduce_sum(uint64_t own);
  /// `allreduce` for counts of any type.
  void allreduce_counts(auto& counts) {
    if (is_alone() || counts.empty()) return;
    std::vector<int64_t> sums(counts.begin(), counts.end());
    allreduce(std::span(sums));
    std::ranges::copy(sums, counts.begin());
  }
  void barrier() { allreduce_sum(0); }
  bool any(bool own) { return allreduce_sum(own ? 1 : 0) != 0; }

  /// Whether the root has the same `facts`.
  bool agrees_with_root(std::string_view facts);

  /// Every rank's value, in the order of the ranks.
  template <typename T>
  std::vector<T> allgather_one(const T& own) {
    return allgather(std::vector<T>{own});
  }

  /// The ranks' arrays end to end. Only the root gets them.
  template <PlainArray Values>
  Values gather(const Values& own) {
    if (!is_root()) {
      send(0, bytes_of(own));
      return {};
    }
    Values all = own;
    for (size_t from = 1; from < size(); ++from) append_bytes(all, receive(from));
    return all;
  }

  /// As `gather`, for every rank.
  template <PlainArray Values>
  Values allgather(const Values& own) {
    Values all = gather(own);
    copy_from(0, all);
    return all;
  }

  /// The reverse of `gather`: each rank gets its `count` of the root's values.
  template <PlainArray Values>
  Values scatter(Values all, size_t count) {
    const std::vector<size_t> counts = allgather_one(count);
    if (!is_root()) append_bytes(all, receive(0));
    for (size_t to = 1, first = count; is_root() && to < size(); first += counts[to++]) {
      send(to, bytes_of(std::span(all).subspan(first, counts[to])));
    }
    all.resize(count);
    return all;
  }

  /// What `work` returns on the root, which alone calls it.
  auto ask_root(const auto& work) {
    std::vector<decltype(work())> answer;
    if (is_root()) answer.push_back(work());
    copy_from(0, answer);
    return answer.front();
  }

  /// Each rank in turn calls `add_rows()` to carry `sums` on from the rank before, and all end with
  /// the last one's. They are then rounded exactly as by one loop over all the rows.
  void in_row_order(PlainArray auto& sums, const auto& add_rows) {
    if (!is_root()) {
      sums.clear();
      append_bytes(sums, receive(rank() - 1));
    }
    add_rows();
    if (rank() + 1 < size()) send(rank() + 1, bytes_of(sums));
    copy_from(size() - 1, sums);
  }

  /// Something of which each rank has a part.
  struct Mergeable {
    std::function<void(ByteWriter&)> save;
    /// Adds in what another rank saved.
    std::function<void(ByteReader&)> merge;
    std::function<void()> clear;
  };
  /// Leaves the root with the whole. Parts meet in pairs, so no rank holds more than two.
  void merge_to_root(const Mergeable& part);
  /// Leaves every rank with the whole.
  void merge(const Mergeable& part);

  /// The same for a value that has `save(ByteWriter&)` and `merge(ByteReader&)`.
  template <typename T>
  void merge_saved(T& part) {
    merge({[&](ByteWriter& out) { part.save(out); }, [&](ByteReader& saved) { part.merge(saved); },
           [&] { part = {}; }});
  }
  /// The same for small plain values that have `merge(other)`.
  template <typename T>
  void merge_each(std::vector<T>& parts) {
    const std::vector<T> own = parts;
    in_row_order(parts, [&] {
      for (size_t index = 0; index < own.size() && !is_root(); ++index)
        parts[index].merge(own[index]);
    });
  }

  /// Gives every rank the array that one has.
  void copy_from(size_t from, PlainArray auto& values) {
    if (is_alone()) return;
    std::string bytes(rank() == from ? bytes_of(values) : std::string_view());
    broadcast(from, bytes);
    values.clear();
    append_bytes(values, bytes);
  }
};

Cluster& lone_process();

/// Collective. Throws unless this rank's copy of a file has the root's `telling_bytes()`.
void require_same_file(Cluster& cluster, const std::string& name,
                       const std::function<std::string()>& telling_bytes);

/// Where a rank's rows lie among those of its cluster.
struct Shard {
  Cluster* cluster = &lone_process();
  uint32_t rows_before = 0;
  uint32_t rows_after = 0;

  [[nodiscard]] uint32_t other_rows() const { return rows_before + rows_after; }
};

/// Collective.
Shard shard_of(Cluster& cluster, uint32_t own_rows);

}  // namespace boostbin
