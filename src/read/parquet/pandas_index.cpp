#include "read/parquet/pandas_index.hpp"

#include <nlohmann/json.hpp>

namespace boostbin {
namespace {

uint64_t range_length(int64_t start, int64_t stop, int64_t step) {
  if (step == 0 || (step > 0 ? stop <= start : stop >= start)) return 0;
  // Unsigned numbers hold any distance between signed ones.
  const uint64_t distance = static_cast<uint64_t>(stop) - static_cast<uint64_t>(start);
  const auto stride = static_cast<uint64_t>(step);
  return 1 + (step > 0 ? (distance - 1) / stride : (-distance - 1) / -stride);
}

}  // namespace

std::vector<IndexLevel> named_index_levels(const std::string& json, uint64_t rows) {
  std::vector<IndexLevel> levels;
  try {
    const nlohmann::json frame = nlohmann::json::parse(json);
    for (const nlohmann::json& level : frame.at("index_columns")) {
      if (level.is_string()) {
        const auto name = level.get<std::string>();
        if (!is_unnamed_index(name)) levels.push_back({.name = name});
      } else if (level.at("kind") == "range" && level.at("name").is_string()) {
        const IndexLevel::Range range{level.at("start").get<int64_t>(),
                                      level.at("step").get<int64_t>()};
        // Tools that filter or join tables carry the record along, though it no longer fits.
        if (range_length(range.start, level.at("stop").get<int64_t>(), range.step) != rows)
          continue;
        levels.push_back({level.at("name").get<std::string>(), range});
      }
    }
  } catch (const nlohmann::json::exception&) {
    return {};  // The stored columns are whole without it.
  }
  return levels;
}

}  // namespace boostbin
