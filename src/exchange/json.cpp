#include "exchange/json.hpp"

#include <fmt/core.h>

#include <array>
#include <limits>
#include <nlohmann/json.hpp>

#include "boostbin/error.hpp"
#include "exchange/limits.hpp"
#include "exchange/text.hpp"
#include "exchange/thresholds.hpp"
#include "text/numbers.hpp"

namespace boostbin {
namespace {

/// `text` with the words for numbers that JSON lacks replaced by what `number()` reads as them.
std::string standard_json(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> words{
      {{"NaN", "null"}, {"Infinity", R"("inf")"}, {"-Infinity", R"("-inf")"}}};
  std::string standard;
  standard.reserve(text.size());
  for (bool quoted = false; !text.empty();) {
    if (text.front() == '"') quoted = !quoted;
    std::string_view piece = text.substr(0, quoted && text.front() == '\\' ? 2 : 1);
    size_t taken = piece.size();
    for (const auto& [word, replacement] : words) {
      if (quoted || text.front() != word.front() || !text.starts_with(word)) continue;
      piece = replacement;
      taken = word.size();
    }
    standard += piece;
    text.remove_prefix(taken);
  }
  return standard;
}

/// The library's UBJSON reader recurses, and believes the counts in a file. So a first pass checks
/// that the nesting is shallow, and that no more items are announced than there are bytes.
class UbjsonCheck final : public nlohmann::json::json_sax_t {
 public:
  explicit UbjsonCheck(size_t bytes) : items_left_(bytes) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool key(string_t& /*name*/) override { return true; }
  bool start_object(size_t count) override { return start_array(count); }
  bool end_object() override { return end_array(); }

  bool start_array(size_t count) override {
    constexpr size_t uncounted = std::numeric_limits<size_t>::max();
    constexpr int deepest = 32;
    if (count == uncounted) count = 0;
    if (count > items_left_) return false;
    items_left_ -= count;
    return ++depth_ <= deepest;
  }
  bool end_array() override {
    --depth_;
    return true;
  }
  bool parse_error(size_t /*byte*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  size_t items_left_;
  int depth_ = 0;
};

}  // namespace

bool is_ubjson(std::string_view start) {
  return start.size() > 1 && start[0] == '{' &&
         std::string_view("iUIlL#$").find(start[1]) != std::string_view::npos;
}

JsonValue JsonValue::parse_binary(std::string_view bytes) {
  UbjsonCheck check(bytes.size());
  if (!nlohmann::json::sax_parse(bytes, &check, nlohmann::json::input_format_t::ubjson)) {
    throw DataError("the file is not valid UBJSON",
                    "it may be cut short or damaged; save it again");
  }
  return {std::make_shared<nlohmann::json>(nlohmann::json::from_ubjson(bytes)), "the file"};
}

JsonValue JsonValue::parse(std::string_view text, std::string_view name) {
  try {
    return {std::make_shared<nlohmann::json>(nlohmann::json::parse(standard_json(text))), name};
  } catch (const nlohmann::json::parse_error& error) {
    throw DataError(fmt::format("{} is not valid JSON near byte {}", name, error.byte),
                    "it may be cut short or damaged; save it again");
  } catch (const nlohmann::json::out_of_range&) {
    throw DataError(fmt::format("{} holds a number that is too large", name));
  }
}

bool JsonValue::has(std::string_view key) const { return value_->contains(key); }

JsonValue JsonValue::operator[](std::string_view key) const {
  if (!has(key)) fail(fmt::format("has no {}", key));
  return {{value_, &*value_->find(key)}, key};
}

size_t JsonValue::size() const {
  if (!is_list()) fail("is not a list");
  return value_->size();
}

JsonValue JsonValue::at(size_t index) const {
  if (index >= size()) fail("is too short");
  return {{value_, &(*value_)[index]}, name_};
}

std::vector<JsonValue> JsonValue::items() const {
  std::vector<JsonValue> all;
  while (all.size() < size()) all.push_back(at(all.size()));
  return all;
}

bool JsonValue::is_list() const { return value_->is_array(); }

bool JsonValue::is_number() const { return value_->is_number(); }

const std::string& JsonValue::text() const {
  if (!value_->is_string()) fail("holds something other than text");
  return value_->get_ref<const std::string&>();
}

std::string JsonValue::cell() const {
  if (value_->is_boolean()) return value_->get<bool>() ? "True" : "False";
  return is_number() ? value_->dump() : text();
}

Names JsonValue::cells() const {
  Names all;
  while (all.size() < size()) all.push_back(at(all.size()).cell());
  return all;
}

double JsonValue::number() const {
  if (is_number()) return value_->get<double>();
  if (value_->is_boolean()) return value_->get<bool>() ? 1 : 0;
  if (value_->is_null()) return std::numeric_limits<double>::quiet_NaN();
  const auto spelt = value_->is_string() ? parse_number(text()) : std::nullopt;
  if (!spelt) fail("holds something other than a number");
  return *spelt;
}

// Through the digits, since rounding to float64 first can land on a tie between two floats.
float JsonValue::float32() const { return respelt<float>(number()); }

int64_t JsonValue::whole(int64_t least, int64_t most) const {
  return checked_whole(name_, number(), least, most);
}

void JsonValue::fail(std::string_view fault) const {
  throw DataError(fmt::format("{} {}", name_, fault));
}

std::string json_text(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/false,
                                   nlohmann::json::error_handler_t::replace);
}

std::string json_texts(const Names& texts) { return '[' + listed(texts, ",", json_text) + ']'; }

}  // namespace boostbin
