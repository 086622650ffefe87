#include "read/delimited/encoding.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <utility>

#include "boostbin/error.hpp"
#include "read/delimited/syntax.hpp"
#include "text/cells.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

class Decoder final : public TextFilter {
 public:
  Decoder(const std::string& encoding, std::string file)
      : encoding_(encoding), file_(std::move(file)), state_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<intptr_t>(state_) != -1) return;
    throw UsageError(fmt::format("encoding: iconv knows no {}", shown(encoding)),
                     "give a name that `iconv -l` lists, such as windows-1252, latin1 or utf-16");
  }
  ~Decoder() override { iconv_close(state_); }

  size_t convert(std::string_view input, bool is_last, std::string& output) override {
    char* next = const_cast<char*>(input.data());
    size_t left = input.size();
    const int failure = append(&next, &left, output);
    // Some encodings hold a letter back until they have seen whether an accent follows.
    if (is_last) append(nullptr, &left, output);

    line_ += count_lines(output) - (after_return_ && output.starts_with('\n') ? 1 : 0);
    if (!output.empty()) after_return_ = output.ends_with('\r');
    const bool is_unfinished = failure == EINVAL;
    if (failure == 0 || (is_unfinished && !is_last)) return input.size() - left;
    throw DataError(
        is_unfinished
            ? fmt::format("{}:{}: the file ends within a character of {}", file_, line_, encoding_)
            : fmt::format("{}:{}: the byte {:#04x} is not valid here in {}", file_, line_,
                          static_cast<uint8_t>(*next), encoding_),
        "set --encoding to the one that the file was saved in");
  }

 private:
  /// Returns iconv's reason for stopping early, or 0.
  int append(char** next, size_t* left, std::string& output) {
    int failure = E2BIG;
    while (failure == E2BIG) {
      size_t space = (2 * *left) + 64;
      output.resize(output.size() + space);
      char* end = output.data() + output.size() - space;
      failure = iconv(state_, next, left, &end, &space) == SIZE_MAX ? errno : 0;
      output.resize(output.size() - space);
    }
    return failure;
  }

  std::string encoding_;
  std::string file_;
  iconv_t state_;
  uint64_t line_ = 1;
  bool after_return_ = false;
};

}  // namespace

bool names_utf8(std::string_view encoding) {
  // To iconv, no name would mean the locale's encoding.
  return encoding.empty() || is_spelling_of(encoding, "utf-8", "utf-8-sig");
}

std::unique_ptr<TextFilter> decoder(const std::string& encoding, const std::string& file) {
  return names_utf8(encoding) ? nullptr : std::make_unique<Decoder>(encoding, file);
}

}  // namespace boostbin
