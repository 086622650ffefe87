#include "read/columnar/columnar_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>
#include <vector>

#include "boostbin/error.hpp"
#include "read/source.hpp"
#include "runtime/interrupt.hpp"
#include "runtime/parallel.hpp"
#include "runtime/sequencer.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

std::vector<uint32_t> needed_columns(const ColumnarSource& table, const Source& source,
                                     std::span<const uint32_t> extra) {
  std::vector<uint32_t> positions = source.features;
  positions.insert(positions.end(), extra.begin(), extra.end());
  for_each_role(
      [&](std::string_view /*key*/, std::optional<uint32_t> position) {
        if (position) positions.push_back(*position);
      },
      source.roles);
  std::ranges::sort(positions);
  positions.erase(std::ranges::unique(positions).begin(), positions.end());
  for (const uint32_t position : positions) {
    const ColumnField& column = table.columns()[position];
    if (column.unreadable.empty()) continue;
    throw DataError(fmt::format("{}: column {}: it holds {}, which cannot be read as cells",
                                source.name(), shown(column.name), column.unreadable),
                    "write it as columns of numbers, strings or dates, or in training list it in "
                    "--ignore");
  }
  return positions;
}

class BatchPass {
 public:
  BatchPass(const ColumnarSource& table, const Source& source, const ChunkStages& stages,
            const ScanOptions& options)
      : source_(source),
        table_(table),
        stages_(stages),
        rows_(source.extent.value_or(Extent{.end = table.rows()})),
        positions_(needed_columns(table, source, options.extra_columns)),
        slots_(table_.columns().size()),
        cursors_(table_.open(positions_)),
        batch_rows_(choose_batch_rows(options.block_divisor)),
        decoded_(std::min(positions_.size(), most_lanes)) {
    for (size_t slot = 0; slot < positions_.size(); ++slot) slots_[positions_[slot]] = slot;
  }

  void run() {
    parallel_for(worker_count(), [&](size_t worker) { work(worker); });
    sequencer_.rethrow();
  }

 private:
  /// The columns of a wide table share their turns, which would otherwise cost more than decoding.
  static constexpr size_t most_lanes = 64;

  /// Batches stay within a core's cache, unless that would leave a column with very few cells.
  [[nodiscard]] uint64_t choose_batch_rows(size_t divisor) const {
    size_t row_bytes = sizeof(uint32_t);
    if (const SparseView* const sparse = table_.sparse_rows()) row_bytes += sparse->row_bytes;
    for (const uint32_t position : positions_) row_bytes += table_.columns()[position].row_bytes;
    constexpr size_t wanted_rows = 256;
    const size_t bytes = std::clamp(row_bytes * wanted_rows, size_t{256} << 10, size_t{4} << 20);
    // Strings from a dictionary take more room than the file shows.
    constexpr size_t most_rows = 4096;
    return std::max<size_t>(std::min(bytes / row_bytes, most_rows) / divisor, 1);
  }

  void work(size_t worker) {
    ColumnBatch batch{.columns = std::vector<BatchColumn>(positions_.size()),
                      .slots = slots_,
                      .sparse = table_.sparse_rows()};
    while (!sequencer_.failed()) {
      const uint64_t number = claimed_++;
      const uint64_t first = rows_.begin + (number * batch_rows_);
      if (first >= rows_.end) return;
      batch.first_row = first;
      batch.rows = std::min(batch_rows_, rows_.end - first);
      try {
        throw_if_interrupted();
        if (!decode(number, batch)) return;
        parse(worker, batch);
        if (!sequencer_.take(numbered_, number, [&] { stages_.number(worker); })) return;
        stages_.consume(worker);
        if (stages_.emit) sequencer_.take(emitted_, number, [&] { stages_.emit(worker); });
      } catch (...) {
        sequencer_.fail(number);
      }
    }
  }

  /// Returns false if an earlier batch has failed.
  bool decode(uint64_t number, ColumnBatch& batch) {
    for (size_t lane = 0; lane < decoded_.size(); ++lane) {
      const auto decode_lane = [&] {
        for (size_t slot = lane; slot < positions_.size(); slot += decoded_.size()) {
          BatchColumn& column = batch.columns[slot];
          column.start(table_.columns()[positions_[slot]].kind, source_.cells.missing_word());
          cursors_[slot]->read(batch.first_row, batch.first_row + batch.rows, column);
        }
      };
      if (!sequencer_.take(decoded_[lane], number, decode_lane)) return false;
    }
    return true;
  }

  /// Parsing goes column by column, so the rows before a fault are searched for an earlier one.
  void parse(size_t worker, ColumnBatch& batch) const {
    std::optional<TextError> fault;
    while (batch.rows != 0) {
      try {
        stages_.parse(worker, {.batch = &batch});
        break;
      } catch (const TextError& error) {
        fault = error;
        batch.rows = row_of(error, batch);
      }
    }
    if (!fault) return;
    throw DataError(
        fmt::format("{}: {}", source_.place(batch.first_row + batch.rows + 1), fault->what()),
        fault->remedy);
  }

  static uint32_t row_of(const TextError& fault, const ColumnBatch& batch) {
    for (const BatchColumn& column : batch.columns) {
      if (const auto row = column.row_at(fault.place)) return std::min(*row, batch.rows - 1);
    }
    return 0;
  }

  const Source& source_;
  const ColumnarSource& table_;
  const ChunkStages& stages_;
  Extent rows_;
  std::vector<uint32_t> positions_;
  std::vector<uint32_t> slots_;
  ColumnCursors cursors_;
  uint64_t batch_rows_;

  std::atomic<uint64_t> claimed_ = 0;
  Sequencer sequencer_;
  std::vector<Sequencer::Counter> decoded_;
  Sequencer::Counter numbered_ = 0;
  Sequencer::Counter emitted_ = 0;
};

}  // namespace

Layout ColumnarSource::read_layout(const DialectParameters& /*dialect*/,
                                   const Expectation& /*expected*/) {
  Layout layout{.is_text = false, .has_header = true, .header_line = 0};
  if (sparse_rows() != nullptr) layout.chunking.syntax.format = FileFormat::libsvm;
  Names written;
  for (const ColumnField& column : columns()) {
    if (!is_utf8(column.name)) {
      throw DataError(
          fmt::format("{}: the name of column {} is not UTF-8 text", name(), written.size() + 1),
          "rename it, and write the table again");
    }
    written.emplace_back(without_blanks(column.name));
    layout.typed.push_back(column.kind != ValueKind::text);
  }
  layout.name_columns(std::move(written), name());
  return layout;
}

std::optional<Extent> ColumnarSource::shard(const Layout& /*layout*/, Extent bytes,
                                            Cluster& /*cluster*/) {
  const auto row_at = [&](uint64_t place) {
    const double fraction = static_cast<double>(place) / static_cast<double>(file()->size());
    return static_cast<uint64_t>(fraction * static_cast<double>(rows()));
  };
  return Extent{row_at(bytes.begin), row_at(bytes.end)};
}

void ColumnarSource::scan(const Source& source, const ChunkStages& stages,
                          const ScanOptions& options) {
  BatchPass(*this, source, stages, options).run();
}

void ColumnarSource::sample(Source& source, const EarlyReading& /*early*/) {
  const size_t width = columns().size();
  constexpr size_t wanted_cells = 16'000;
  std::vector<uint32_t> first_rows(
      std::min(rows(), std::clamp<uint64_t>(wanted_cells / (width + 1), 12, 1000)));
  std::iota(first_rows.begin(), first_rows.end(), 0);
  Sample& sample = source.layout.sample;
  sample.clear();
  for (const uint32_t row : first_rows) sample.push_back({.cells = Names(width), .line = row + 1});

  const std::vector<uint32_t> positions = needed_columns(*this, source, {});
  ColumnCursors cursors = open(positions);
  BatchColumn column;
  std::string scratch;
  for (size_t slot = 0; slot < positions.size(); ++slot) {
    column.start(columns()[positions[slot]].kind, {});
    cursors[slot]->read(0, first_rows.size(), column);
    cursors[slot].reset();
    const Cells cells = column.cells(first_rows);
    for (const uint32_t row : first_rows) {
      sample[row].cells[positions[slot]] = cell_text(cells[row], scratch);
    }
  }
}

}  // namespace boostbin
