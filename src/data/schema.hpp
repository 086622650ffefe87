#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "boostbin/parameters.hpp"

namespace boostbin {

enum class ColumnType : uint8_t { number, date, category };

/// An input column that a model reads.
struct Column {
  std::string name;
  ColumnType type = ColumnType::number;
  /// In byte order. A cell's value is its index here.
  Names categories;
  /// Whether training saw a missing value here.
  bool has_missing = false;

  bool operator==(const Column&) const = default;
};

/// The columns with a role, by name. Empty where there is none.
struct Roles {
  std::string label;
  std::string weight;
  std::string group;
  std::string offset;
  std::string exposure;
  std::string event;

  bool operator==(const Roles&) const = default;
};

/// How a table's cells become numbers. Training infers it, and the model keeps it.
struct Schema {
  std::vector<Column> columns;
  Roles roles;
  /// A label's value is its index here, and the last of two is positive. Empty for numeric labels.
  Names classes;
  Names missing;
  Absent absent = Absent::zero;
  std::string date_format;

  bool operator==(const Schema&) const = default;
};

}  // namespace boostbin
