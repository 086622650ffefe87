#pragma once

#include <string>

#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "model/model.hpp"

namespace boostbin {

/// The settings in a model that was read from `path`. A fault in them is the file's.
inline Parameters recorded_settings(const Model& model, const std::string& path) {
  try {
    return parse_settings(model.settings);
  } catch (const UsageError& error) {
    throw DataError(path + ": " + error.what(), "the model may be from a newer boostbin");
  }
}

}  // namespace boostbin
