#pragma once

// What the reader refuses, so that no input can exhaust memory or wrap a count. See docs/input.md.

#include <cstddef>
#include <cstdint>

namespace boostbin {

constexpr uint32_t max_table_rows = 0x7fff'ffff;
constexpr size_t max_csv_columns = 1'000'000;
constexpr size_t max_libsvm_columns = 10'000'000;
constexpr uint32_t max_libsvm_index = 0x7fff'ffff;
constexpr size_t max_line_bytes = size_t{32} << 20;
constexpr size_t max_field_bytes = size_t{1} << 20;
constexpr size_t max_column_categories = 1'000'000;
constexpr size_t max_column_category_bytes = size_t{64} << 20;
constexpr size_t max_label_classes = 10'000;
/// Labels and offsets up to this size have gradients that fit in float32.
constexpr double max_target_size = 1e30;

}  // namespace boostbin
