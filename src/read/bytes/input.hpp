#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "read/bytes/byte_source.hpp"
#include "read/bytes/input_file.hpp"
#include "read/bytes/text_filter.hpp"

namespace boostbin {

/// One pass over the text of a file: a look at its head, and then the rest in pieces.
class Input {
 public:
  explicit Input(const InputFile& file);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_pipe() const { return is_pipe_; }

  /// The text that has been read ahead.
  [[nodiscard]] std::string_view head() const { return head_; }
  [[nodiscard]] bool head_is_all() const { return source_->ended(); }
  /// Reads up to `bytes` further ahead, and returns how many came.
  size_t extend_head(size_t bytes);

  /// Passes all that has not been skipped through `filter`, if there is one. Nothing is claimed
  /// yet.
  void apply(std::unique_ptr<TextFilter> filter);

  void skip(uint64_t bytes);
  /// The bytes skipped or claimed so far.
  [[nodiscard]] uint64_t position() const { return position_; }

  /// Whether any stretch can be read without what comes before it.
  [[nodiscard]] bool is_plain() const { return plain_ != nullptr; }
  /// Makes a plain file, of which nothing has been claimed, consist of these bytes alone.
  void narrow_to(uint64_t begin, uint64_t end) {
    position_ = begin;
    size_ = end;
  }

  /// Makes the next pass over a pipe end after this much of the head.
  void end_pass_after(size_t bytes) { pass_end_ = position_ + bytes; }

  struct Piece {
    uint64_t position = 0;
    std::span<char> text;
    bool last = false;
  };
  /// Takes the next piece, to lie at the start of `into`. For one thread at a time.
  Piece claim(std::span<char> into);
  /// Completes a claimed piece. A plain file is read only here, by many threads at once.
  void fetch(const Piece& piece) const;

 private:
  std::string name_;
  std::unique_ptr<ByteSource> source_;
  std::string head_;
  uint64_t position_ = 0;
  /// Set only for a plain file.
  std::shared_ptr<const Descriptor> plain_;
  uint64_t begin_;
  uint64_t size_;
  bool is_pipe_;
  std::optional<uint64_t> pass_end_;
};

}  // namespace boostbin
