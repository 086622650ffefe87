#include "read/bytes/text_filter.hpp"

#include <algorithm>
#include <exception>
#include <span>
#include <utility>

#include "boostbin/error.hpp"

namespace boostbin {
namespace {

class FilteredSource final : public ByteSource {
 public:
  FilteredSource(std::unique_ptr<ByteSource> source, std::string start,
                 std::unique_ptr<TextFilter> filter)
      : source_(std::move(source)), filter_(std::move(filter)), input_(std::move(start)) {}

  size_t read(std::span<char> into) override {
    size_t filled = 0;
    for (bool is_paused = false;; is_paused = !refill()) {
      const size_t count = output_.copy(into.data() + filled, into.size() - filled, taken_);
      taken_ += count;
      filled += count;
      if (filled == into.size()) return filled;
      if (fault_ && filled == 0) std::rethrow_exception(fault_);
      if (is_paused || is_last_ || fault_) return filled;
    }
  }

  [[nodiscard]] bool ended() const override {
    return is_last_ && taken_ == output_.size() && !fault_;
  }

 private:
  /// Returns whether the source gave all that it was asked for.
  bool refill() {
    const size_t before = input_.size();
    const size_t wanted = std::max(size_t{64} << 10, before);
    input_.resize(before + wanted);
    const size_t count = source_->read(std::span(input_).subspan(before));
    input_.resize(before + count);
    is_last_ = source_->ended();
    output_.clear();
    taken_ = 0;
    try {
      input_.erase(0, filter_->convert(input_, is_last_, output_));
    } catch (const DataError&) {
      fault_ = std::current_exception();
    }
    return count == wanted;
  }

  std::unique_ptr<ByteSource> source_;
  std::unique_ptr<TextFilter> filter_;
  std::string input_;
  std::string output_;
  size_t taken_ = 0;
  bool is_last_ = false;
  std::exception_ptr fault_;
};

}  // namespace

std::unique_ptr<ByteSource> filtered(std::unique_ptr<ByteSource> source, std::string start,
                                     std::unique_ptr<TextFilter> filter) {
  return std::make_unique<FilteredSource>(std::move(source), std::move(start), std::move(filter));
}

}  // namespace boostbin
