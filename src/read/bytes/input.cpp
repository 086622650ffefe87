#include "read/bytes/input.hpp"

#include <algorithm>
#include <utility>

namespace boostbin {

Input::Input(const InputFile& file)
    : name_(file.name()),
      source_(file.bytes()),
      begin_(file.begin()),
      size_(file.end() - file.begin()),
      is_pipe_(file.is_pipe()) {
  while (head_.size() < magic_bytes && !head_is_all()) extend_head(magic_bytes - head_.size());
  if (is_compressed(head_)) {
    source_ = decompress(std::move(source_), head_, name_);
    head_.clear();
  } else if (!file.is_pipe()) {
    plain_ = file.open();
  }
}

size_t Input::extend_head(size_t bytes) {
  const size_t before = head_.size();
  head_.resize(before + bytes);
  const size_t count = source_->read(std::span(head_).subspan(before));
  head_.resize(before + count);
  return count;
}

void Input::apply(std::unique_ptr<TextFilter> filter) {
  if (!filter) return;
  source_ = filtered(std::move(source_), std::exchange(head_, {}), std::move(filter));
  plain_.reset();
}

void Input::skip(uint64_t bytes) {
  constexpr size_t step = size_t{64} << 10;
  while (bytes > 0 && !(head_.empty() && head_is_all())) {
    if (head_.empty()) extend_head(step);
    const size_t count = std::min<uint64_t>(bytes, head_.size());
    head_.erase(0, count);
    position_ += count;
    bytes -= count;
  }
}

Input::Piece Input::claim(std::span<char> into) {
  Piece piece{.position = position_};
  if (plain_) {
    piece.text = into.first(std::min<uint64_t>(into.size(), size_ - position_));
    piece.last = position_ + piece.text.size() == size_;
  } else {
    if (pass_end_) into = into.first(std::min<uint64_t>(into.size(), *pass_end_ - position_));
    const size_t count = head_.empty() ? source_->read(into) : head_.copy(into.data(), into.size());
    head_.erase(0, count);
    piece.text = into.first(count);
    piece.last = pass_end_ ? position_ + count == *pass_end_ : head_.empty() && head_is_all();
    if (piece.last) pass_end_.reset();
  }
  position_ += piece.text.size();
  return piece;
}

void Input::fetch(const Piece& piece) const {
  if (plain_) plain_->read_at(begin_ + piece.position, piece.text);
}

}  // namespace boostbin
