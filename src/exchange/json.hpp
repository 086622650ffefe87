#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "boostbin/parameters.hpp"

namespace boostbin {

/// A part of an untrusted JSON document. Asked for what it is not, it throws a `DataError` that
/// names its key. Keys and names are kept as views, so they must be literals.
class JsonValue {
 public:
  /// Also takes `NaN` and `Infinity`, which XGBoost and Python write.
  static JsonValue parse(std::string_view text, std::string_view name);
  /// The same from UBJSON.
  static JsonValue parse_binary(std::string_view bytes);

  [[nodiscard]] bool has(std::string_view key) const;
  JsonValue operator[](std::string_view key) const;

  /// Of a list.
  [[nodiscard]] size_t size() const;
  [[nodiscard]] JsonValue at(size_t index) const;
  [[nodiscard]] std::vector<JsonValue> items() const;

  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] const std::string& text() const;
  /// Text, a number or a truth value, as Python would write it in a table's cell.
  [[nodiscard]] std::string cell() const;
  [[nodiscard]] Names cells() const;

  /// These also take a number in quotes, and a truth value. `null` is NaN.
  [[nodiscard]] double number() const;
  [[nodiscard]] float float32() const;
  [[nodiscard]] int64_t whole(int64_t least, int64_t most) const;

  [[noreturn]] void fail(std::string_view fault) const;

 private:
  JsonValue(std::shared_ptr<const nlohmann::json> value, std::string_view name)
      : value_(std::move(value)), name_(name) {}

  std::shared_ptr<const nlohmann::json> value_;
  std::string_view name_;
};

/// Whether a document that may be JSON starts as a UBJSON object does.
bool is_ubjson(std::string_view start);

/// A JSON string. Letters beyond ASCII stay as they are, because XGBoost decodes no `\u` escape.
std::string json_text(const std::string& text);
std::string json_texts(const Names& texts);

}  // namespace boostbin
