#include "transform/words.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <utility>

namespace boostbin {
namespace {

/// The Unicode blocks of the scripts that put no blanks between words.
bool is_unspaced(char32_t character) {
  constexpr std::array<std::pair<char32_t, char32_t>, 8> blocks{{
      {0x0e00, 0x0eff},    // Thai and Lao
      {0x1000, 0x109f},    // Myanmar
      {0x1780, 0x17ff},    // Khmer
      {0x3040, 0x30ff},    // Hiragana and Katakana
      {0x3400, 0x9fff},    // Han
      {0xf900, 0xfaff},    // Han, for compatibility
      {0xff66, 0xff9d},    // Half-width Katakana
      {0x20000, 0x3ffff},  // Rare Han
  }};
  return std::ranges::any_of(
      blocks, [&](auto block) { return character >= block.first && character <= block.second; });
}

}  // namespace

CharacterRole role_of(char32_t character) {
  const utf8proc_category_t category = utf8proc_category(static_cast<int32_t>(character));
  if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) {
    return CharacterRole::mark;
  }
  if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO) {
    return is_unspaced(character) ? CharacterRole::word : CharacterRole::letter;
  }
  const bool is_sign =
      category == UTF8PROC_CATEGORY_SO || category == UTF8PROC_CATEGORY_SC ||
      std::u32string_view(U"!?\uff01\uff1f").find(character) != std::u32string_view::npos;
  return is_sign ? CharacterRole::word : CharacterRole::separator;
}

void append_folded(std::string& text, char32_t character) {
  constexpr auto options = static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPAT |
                                                          UTF8PROC_DECOMPOSE | UTF8PROC_IGNORE);
  std::array<int32_t, 32> parts;
  const auto count = utf8proc_decompose_char(static_cast<int32_t>(character), parts.data(),
                                             parts.size(), options, nullptr);
  for (const int32_t part : std::span(parts).first(std::clamp<ptrdiff_t>(count, 0, parts.size()))) {
    // A few signs decompose into phrases, and a blank is what parts a pair.
    if (part == ' ') continue;
    std::array<uint8_t, 4> bytes;
    text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(part, bytes.data()));
  }
}

std::string readable_term(std::string_view term) {
  const std::unique_ptr<uint8_t, decltype(&std::free)> composed(
      utf8proc_NFC(reinterpret_cast<const uint8_t*>(std::string(term).c_str())), &std::free);
  if (!composed) throw std::bad_alloc();
  return reinterpret_cast<const char*>(composed.get());
}

void Terms::end_word() {
  if (folded_.size() == starts_.back()) return;
  folded_ += ' ';
  starts_.push_back(folded_.size());
}

void Terms::split(std::string_view text) {
  folded_.clear();
  starts_.resize(1);
  CharacterRole before = CharacterRole::separator;
  while (!text.empty()) {
    const auto lower = static_cast<char>(text.front() | 0x20);
    // Most text is mostly these.
    if (before == CharacterRole::letter && lower >= 'a' && lower <= 'z') {
      folded_ += lower;
      text.remove_prefix(1);
      continue;
    }
    int32_t character = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                         std::ssize(text), &character);
    text.remove_prefix(std::max<ptrdiff_t>(length, 1));
    const CharacterRole role = length > 0 ? role_of(character) : CharacterRole::separator;
    if (role != CharacterRole::mark) {
      if (role != CharacterRole::letter || before != CharacterRole::letter) end_word();
      before = role;
    }
    if (before != CharacterRole::separator) append_folded(folded_, character);
  }
  end_word();
}

}  // namespace boostbin
