#pragma once

#include <sstream>
#include <string>

#include "runtime/log.hpp"
#include "storage/output_file.hpp"

namespace boostbin {

/// As `write_file`, for a short text that took long to find: before it fails, it logs the text.
inline void write_costly_result(const std::string& path, const std::string& text) {
  try {
    write_file(path, text);
  } catch (const ClosedPipe&) {
    throw;
  } catch (const DataError&) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) log::write(log::Level::error, line);
    throw;
  }
}

}  // namespace boostbin
