#include "cache/file.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "binning/pages.hpp"
#include "boostbin/error.hpp"
#include "runtime/parallel.hpp"
#include "runtime/stage_timer.hpp"
#include "storage/output_file.hpp"

namespace boostbin {
namespace {

uint64_t page_checksum(std::string_view page) { return XXH3_64bits(page.data(), page.size()); }

/// The first row of each page of about 1 MiB, and then the end.
std::vector<uint32_t> page_edges(const Dataset& data) {
  constexpr uint64_t page_bits = uint64_t{8} << 20;
  const auto& [bins, targets] = data;
  const auto bits_of = [](const auto& role) { return role.empty() ? 0 : 8 * sizeof role[0]; };
  const uint64_t row_bits = least_row_bits(bins.cuts) + bits_of(targets.weights) +
                            bits_of(targets.offsets) + bits_of(targets.groups) +
                            bits_of(targets.events) + bits_of(targets.units) +
                            bits_of(targets.times);
  std::vector<uint32_t> edges{0};
  uint64_t bits = 0;
  for (uint32_t row = 0; row < bins.rows; ++row) {
    // From an even row, columns of 4 bits are copied as whole bytes.
    if (bits >= page_bits && row % 2 == 0) {
      edges.push_back(row);
      bits = 0;
    }
    bits += row_bits;
    if (!bins.sparse.row_starts.empty()) bits += 8 * (1 + bins.sparse.row(row).size_bytes());
  }
  edges.push_back(bins.rows);
  return edges;
}

}  // namespace

bool is_cache(const std::string& path) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(cache_magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == cache_magic;
}

void write_cache(CacheHeader header, const Dataset& data, const std::string& path) {
  const StageTimer timer("write cache");
  const std::vector<uint32_t> edges = page_edges(data);
  const auto encode = [&](size_t page) { return encode_page(data, edges[page], edges[page + 1]); };
  // The index comes first and the output may be a pipe, so each page is encoded twice.
  header.pages.resize(edges.size() - 1);
  parallel_for(header.pages.size(), [&](size_t page) {
    const std::string bytes = encode(page);
    header.pages[page] = {edges[page + 1] - edges[page], bytes.size(), page_checksum(bytes)};
  });
  OutputFile file(path);
  file.write(encode_cache_header(header));
  for (size_t page = 0; page < header.pages.size(); ++page) file.write(encode(page));
  file.commit();
}

CacheFile::CacheFile(std::string path) : path_(std::move(path)) {
  const InputFile input(path_);
  file_ = input.open();
  const uint64_t file_bytes = input.end();
  first_rows_ = {0};
  offsets_ = {read_header(file_bytes)};
  for (const CachePage& page : header_.pages) {
    if (page.bytes > file_bytes - offsets_.back()) {
      refuse(
          fmt::format("it is cut short, in page {} of {}", offsets_.size(), header_.pages.size()));
    }
    first_rows_.push_back(first_rows_.back() + page.rows);
    offsets_.push_back(offsets_.back() + page.bytes);
  }
  if (offsets_.back() != file_bytes) refuse("it goes on after its last page");
}

uint64_t CacheFile::read_header(uint64_t file_bytes) {
  std::string bytes(cache_prefix_bytes, '\0');
  if (file_bytes < bytes.size()) refuse("it is cut short, in its header");
  file_->read_at(0, bytes);
  const auto length =
      ByteReader(std::string_view(bytes).substr(bytes.size() - sizeof(uint64_t)), {})
          .get<uint64_t>();
  if (length < bytes.size() || length > file_bytes) refuse("it is cut short, in its header");
  bytes.resize(length);
  file_->read_at(0, bytes);
  header_ = decode_cache_header(bytes, path_);
  return length;
}

Dataset CacheFile::read(uint32_t begin, uint32_t end) const {
  if (begin > end || end > header_.rows) throw std::out_of_range("rows outside a bin cache");
  const StageTimer timer("read cache");
  DatasetAssembler assembler(header_.cuts, end - begin,
                             {.classes = static_cast<uint32_t>(header_.schema.classes.size()),
                              .queries = header_.queries,
                              .origin = damage(),
                              .remedy = std::string(cache_kind.remedy)});
  const auto page_of = [&](uint32_t row) -> size_t {
    return std::ranges::upper_bound(first_rows_, row) - first_rows_.begin() - 1;
  };
  const size_t first_page = page_of(begin);
  std::vector<std::string> buffers(worker_count());
  parallel_for(begin == end ? 0 : page_of(end - 1) + 1 - first_page, [&](size_t task) {
    const size_t page = first_page + task;
    std::string& bytes = buffers[worker_index()];
    bytes.resize(header_.pages[page].bytes);
    file_->read_at(offsets_[page], bytes);
    if (page_checksum(bytes) != header_.pages[page].checksum) {
      refuse(fmt::format("the checksum of page {} of {} is wrong", page + 1, header_.pages.size()));
    }
    const uint32_t start = first_rows_[page];
    const uint32_t from = std::max(begin, start);
    assembler.add(bytes, from - begin, from - start, std::min(end, first_rows_[page + 1]) - start);
  });
  return std::move(assembler).finish();
}

std::string CacheFile::damage() const {
  return fmt::format("{}: the {} is damaged", path_, cache_kind.noun);
}

void CacheFile::refuse(std::string_view fault) const {
  throw DataError(fmt::format("{}: {}", damage(), fault), std::string(cache_kind.remedy));
}

}  // namespace boostbin
