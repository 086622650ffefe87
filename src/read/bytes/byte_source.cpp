#include "read/bytes/byte_source.hpp"

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>
#include <utility>
#include <vector>

#include "boostbin/error.hpp"

namespace boostbin {
namespace {

bool is_gzip(std::string_view magic) { return magic.starts_with("\x1f\x8b"); }

bool is_zstd(std::string_view magic) {
  const bool skippable_frame =
      magic.size() >= magic_bytes && (magic[0] & 0xf0) == 0x50 && magic.substr(1, 3) == "*M\x18";
  return skippable_frame || magic.starts_with("\x28\xb5\x2f\xfd");
}

/// Feeds a codec, and insists that the input ends where a frame does.
class Decompressor : public ByteSource {
 public:
  Decompressor(std::unique_ptr<ByteSource> source, std::string_view start, std::string name)
      : source_(std::move(source)), name_(std::move(name)), buffer_(size_t{64} << 10) {
    std::ranges::copy(start, buffer_.begin());
    waiting_ = std::span(buffer_).first(start.size());
  }

  size_t read(std::span<char> into) final {
    std::span<char> space = into;
    while (!space.empty() && !ended_) {
      const size_t space_before = space.size();
      // Tapes, tar and dd pad a file with zeros to the end of a block.
      while (between_frames_ && !waiting_.empty() && waiting_.front() == '\0')
        waiting_ = waiting_.subspan(1);
      if (!waiting_.empty() || !between_frames_) between_frames_ = step(waiting_, space);
      if (!waiting_.empty() || space.size() != space_before) continue;
      if (source_->ended()) {
        if (!between_frames_) fail("is cut off");
        ended_ = true;
      } else {
        if (space.size() != into.size() && source_is_slow_) break;
        waiting_ = std::span(buffer_).first(source_->read(buffer_));
        source_is_slow_ = waiting_.size() < buffer_.size() && !source_->ended();
        if (waiting_.empty() && source_is_slow_) break;
      }
    }
    return into.size() - space.size();
  }

  [[nodiscard]] bool ended() const final { return ended_; }

 protected:
  /// Moves the fronts of both spans past what it used. Returns whether a frame has just ended.
  virtual bool step(std::span<char>& input, std::span<char>& output) = 0;

  [[noreturn]] void fail(std::string_view cause) const {
    throw DataError(fmt::format("{}: the compressed data {}", name_, cause),
                    "copy or compress the file again");
  }

 private:
  std::unique_ptr<ByteSource> source_;
  std::string name_;
  std::vector<char> buffer_;
  std::span<char> waiting_;
  bool between_frames_ = false;
  bool source_is_slow_ = false;
  bool ended_ = false;
};

class GzipSource final : public Decompressor {
 public:
  GzipSource(std::unique_ptr<ByteSource> source, std::string_view start, const std::string& name)
      : Decompressor(std::move(source), start, name) {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  }
  ~GzipSource() override { inflateEnd(&stream_); }

 private:
  bool step(std::span<char>& input, std::span<char>& output) override {
    stream_.next_in = reinterpret_cast<Bytef*>(input.data());
    stream_.avail_in = input.size();
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = output.size();
    const int status = inflate(&stream_, Z_NO_FLUSH);
    input = input.last(stream_.avail_in);
    output = output.last(stream_.avail_out);
    if (status == Z_STREAM_END) return inflateReset(&stream_) == Z_OK;
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_BUF_ERROR) fail("is damaged");
    return false;
  }

  z_stream stream_{};
};

class ZstdSource final : public Decompressor {
 public:
  ZstdSource(std::unique_ptr<ByteSource> source, std::string_view start, const std::string& name)
      : Decompressor(std::move(source), start, name) {
    if (!context_) throw std::bad_alloc();
    // The default refuses the windows of `zstd --long`. A frame takes only the memory that it
    // needs.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

 private:
  bool step(std::span<char>& input, std::span<char>& output) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (ZSTD_isError(status) != 0) {
      fail(fmt::format("cannot be read ({})", ZSTD_getErrorName(status)));
    }
    input = input.subspan(from.pos);
    output = output.subspan(to.pos);
    return status == 0;
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), &ZSTD_freeDCtx};
};

}  // namespace

bool is_compressed(std::string_view magic) { return is_gzip(magic) || is_zstd(magic); }

std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> source, std::string_view start,
                                       const std::string& name) {
  if (is_gzip(start)) return std::make_unique<GzipSource>(std::move(source), start, name);
  return std::make_unique<ZstdSource>(std::move(source), start, name);
}

}  // namespace boostbin
