#include <fmt/core.h>

#include "boostbin/error.hpp"
#include "read/parquet/parquet_source.hpp"

namespace boostbin {

void require_parquet(const std::string& name) {
  throw DataError(
      fmt::format("{}: this is a Parquet file, and this boostbin was built without Parquet", name),
      "save the table as CSV, or build with Arrow: in the conda environment of the source's "
      "environment.yml, "
      "run cmake --preset conda && cmake --build --preset conda");
}

std::shared_ptr<BatchSource> read_parquet_footer(const InputFile& file) {
  require_parquet(file.name());
  return nullptr;
}

}  // namespace boostbin
