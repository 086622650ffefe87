#pragma once

// The model file, which docs/formats.md describes.

#include <span>
#include <string>
#include <string_view>

#include "model/model.hpp"
#include "storage/container.hpp"

namespace boostbin {

std::string encode_model(const Model& model);
/// With these in place of the model's own.
std::string encode_model(const Model& model, std::string_view settings);

/// Checks every count, index and link, so the result is safe to use wherever `bytes` came from.
/// Throws `DataError`, naming `path`. Only a fuzzer ignores the checksum.
Model decode_model(std::string_view bytes, const std::string& path = "model",
                   Checksum checksum = Checksum::verify);

/// Whole rounds of trees by themselves, which `decode_rounds` checks and adds to their model.
ByteWriter encode_rounds(std::span<const Tree> trees);
void decode_rounds(ByteReader& reader, Model& model);

/// Replaces `path` all at once, or not at all.
void save_model(Model model, const std::string& path);
Model load_model(const std::string& path);

}  // namespace boostbin
