#include "read/delimited/chunks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "boostbin/error.hpp"
#include "read/delimited/standard_text.hpp"
#include "runtime/parallel.hpp"
#include "runtime/sequencer.hpp"
#include "text/cells.hpp"
#include "text/limits.hpp"

namespace boostbin {
namespace {

std::atomic<size_t> forced_piece_bytes = 0;

/// A buffer for text, with its margins. It is not cleared, so a small input touches few pages.
class TextBuffer {
 public:
  std::span<char> reserve(size_t size) {
    if (!bytes_ || size > size_) {
      bytes_ = std::make_unique_for_overwrite<char[]>(size + (2 * text_margin));
      size_ = size;
    }
    return {bytes_.get() + text_margin, size};
  }

 private:
  std::unique_ptr<char[]> bytes_;
  size_t size_ = 0;
};

class ChunkPass {
 public:
  ChunkPass(Input& input, const Chunking& chunking, const ChunkStages& stages)
      : input_(input),
        syntax_(chunking.syntax),
        stages_(stages),
        piece_bytes_(forced_piece_bytes != 0 ? forced_piece_bytes.load() : chunking.piece_bytes),
        line_(chunking.first_line) {}

  void run() {
    parallel_for(worker_count(), [&](size_t worker) { work(worker); });
    sequencer_.rethrow();
  }

 private:
  void work(size_t worker) {
    TextBuffer buffer;
    for (std::unique_lock lock(claim_mutex_); !all_claimed_ && !sequencer_.failed(); lock.lock()) {
      const uint64_t number = claimed_++;
      try {
        // The first half is for the unfinished record of the piece before.
        const Input::Piece piece =
            input_.claim(buffer.reserve(2 * piece_bytes_).last(piece_bytes_));
        all_claimed_ = piece.last;
        lock.unlock();
        input_.fetch(piece);
        process(worker, number, piece, buffer);
      } catch (...) {
        sequencer_.fail(number);
        return;
      }
    }
  }

  void process(size_t worker, uint64_t number, const Input::Piece& piece, TextBuffer& buffer) {
    const std::string_view text = without_last_return({piece.text.data(), piece.text.size()});
    const size_t first_end = first_line(text);
    const size_t last_end =
        first_end == 0 ? 0 : first_end + whole_records(text.substr(first_end), syntax_);

    std::span<char> chunk;
    bool too_long = false;
    const auto cut = [&] {
      chunk = cut_chunk(piece, first_end, last_end, buffer);
      too_long = unfinished_.size() > max_line_bytes;
    };
    if (!sequencer_.take(cut_, number, cut)) return;

    if (const std::string_view raw(chunk.data(), chunk.size()); !is_standard(raw, syntax_)) {
      const std::string standard = standard_text(raw, syntax_);
      chunk = buffer.reserve(standard.size());
      standard.copy(chunk.data(), chunk.size());
    }

    size_t lines = 0;
    const auto fault = parse(worker, chunk, lines);
    const auto count = [&] {
      if (fault) throw located(*fault, chunk);
      if (piece.last && ends_in_zeros_) fail_zeros(line_ + lines);
      if (too_long) fail_long_line(input_.name(), line_ + lines);
      if (!chunk.empty()) stages_.number(worker);
      line_ += lines;
    };
    if (!sequencer_.take(numbered_, number, count)) return;

    if (!chunk.empty()) stages_.consume(worker);
    if (!stages_.emit) return;
    sequencer_.take(emitted_, number, [&] {
      if (!chunk.empty()) stages_.emit(worker);
    });
  }

  /// Joins the unfinished record to the piece, and keeps what the piece leaves unfinished.
  std::span<char> cut_chunk(const Input::Piece& piece, size_t first_end, size_t last_end,
                            TextBuffer& buffer) {
    const std::string_view text(piece.text.data(), piece.text.size());
    const size_t carried = unfinished_.size();
    unfinished_ += text.substr(0, first_end);
    const bool guessed_right = first_end != 0 && !piece.last && carried <= piece_bytes_ &&
                               whole_records(unfinished_, syntax_) == unfinished_.size();
    if (guessed_right) {
      const std::span chunk(piece.text.data() - carried, carried + last_end);
      unfinished_.copy(chunk.data(), carried);
      unfinished_ = text.substr(last_end);
      return chunk;
    }
    unfinished_ += text.substr(first_end);
    if (first_end == 0 && !piece.last) return {};
    if (piece.last) end_last_record();
    const std::span chunk = buffer.reserve(
        piece.last ? unfinished_.size() : whole_records(without_last_return(unfinished_), syntax_));
    unfinished_.copy(chunk.data(), chunk.size());
    unfinished_.erase(0, chunk.size());
    return chunk;
  }

  void end_last_record() {
    // Zeros are what a crash leaves of the rows that were never written.
    ends_in_zeros_ = unfinished_.ends_with('\0');
    unfinished_.resize(ends_in_zeros_ ? whole_records(unfinished_, syntax_)
                                      : without_padding(unfinished_).size());
    if (!ends_in_zeros_) unfinished_ += '\n';
  }

  [[noreturn]] void fail_zeros(uint64_t line) const {
    throw DataError(fmt::format("{}:{}: the file ends in NUL bytes, so it may be incomplete",
                                input_.name(), line),
                    "write or copy it again, or remove them with tr -d '\\0'");
  }

  /// Parsing goes column by column, so the records before a fault are searched for an earlier one.
  std::optional<TextError> parse(size_t worker, std::span<char> text, size_t& lines) {
    std::optional<TextError> fault;
    while (!text.empty()) {
      try {
        lines = stages_.parse(worker, {.text = text});
        break;
      } catch (const TextError& error) {
        fault = error;
        text = text.first(whole_records({text.data(), error.place}, syntax_.standard()));
      }
    }
    return fault;
  }

  [[nodiscard]] DataError located(const TextError& fault, std::span<char> chunk) const {
    const uint64_t line = line_ + count_lines({chunk.data(), fault.place});
    return DataError(fmt::format("{}:{}: {}", input_.name(), line, fault.what()), fault.remedy);
  }

  Input& input_;
  const Syntax& syntax_;
  const ChunkStages& stages_;
  size_t piece_bytes_;

  std::mutex claim_mutex_;
  uint64_t claimed_ = 0;
  bool all_claimed_ = false;

  Sequencer sequencer_;
  Sequencer::Counter cut_ = 0;
  Sequencer::Counter numbered_ = 0;
  Sequencer::Counter emitted_ = 0;
  std::string unfinished_;
  bool ends_in_zeros_ = false;
  uint64_t line_;
};

}  // namespace

void for_each_chunk(Input& input, const Chunking& chunking, const ChunkStages& stages) {
  ChunkPass(input, chunking, stages).run();
}

void fail_long_line(const std::string& file, uint64_t line) {
  throw DataError(
      fmt::format("{}:{}: the line is longer than the limit of {} MiB", file, line,
                  max_line_bytes >> 20),
      "check that the file is a table; if a quote here is left open, close it or set --quote none");
}

void force_piece_bytes(size_t bytes) { forced_piece_bytes = bytes; }

}  // namespace boostbin
