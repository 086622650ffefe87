#pragma once

// Sidecar files, in which LightGBM and XGBoost keep what a file without named columns has no place
// for: DATA.weight, DATA.init or DATA.base_margin, and DATA.query or DATA.group. Their values are
// put in front of each row as it is read, as cells that only the roles see.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "data/schema.hpp"
#include "read/bytes/text_filter.hpp"
#include "read/layout.hpp"

namespace boostbin {

/// The name under which LibSVM's queries have the role of a group.
constexpr std::string_view query_role = "qid";

/// Whether a role has the name of a sidecar file's ending, and so names no column.
bool is_sidecar_role(std::string_view name);

/// `files`, and then the sidecar files that lie beside them.
Names with_sidecars(const Names& files);

/// The roles for which `file` has sidecar files.
Roles sidecar_roles(const std::string& file, bool is_libsvm);

/// Data that is validated or evaluated on may have weights, though the training data had none.
void add_weight_file(const std::string& file, Roles& roles);

struct Sidecar {
  /// Empty if there is none.
  std::string path;
  /// The numbers as written, one on each line.
  std::string values;
  uint64_t count = 0;
};

struct Sidecars {
  /// In the order of their cells.
  Sidecar weights;
  Sidecar offsets;
  Sidecar queries;
  /// What the sizes of the queries add up to.
  uint64_t query_rows = 0;
  /// Keeps the queries of stacked files apart.
  std::string query_suffix;

  /// How many cells they put in front of a row.
  [[nodiscard]] uint32_t cells() const;
  /// Tells apart the copies that ranks have.
  [[nodiscard]] uint64_t hash() const;
};

/// Reads the files that supply any of `roles`, and clears those roles. Null if there are none.
/// `number` is the place of `file` in its table.
std::shared_ptr<const Sidecars> read_sidecars(const std::string& file, size_t number,
                                              const Layout& layout, Roles& roles);

/// Turns the rows of `file` into standard text with the sidecars' cells in front. It throws if
/// their counts disagree.
std::unique_ptr<TextFilter> sidecar_joiner(const std::string& file, const Layout& layout);

}  // namespace boostbin
