#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "read/bytes/text_filter.hpp"

namespace boostbin {

bool names_utf8(std::string_view encoding);

/// Turns the text of `file` into UTF-8, through iconv. Null if that is what it already is.
std::unique_ptr<TextFilter> decoder(const std::string& encoding, const std::string& file);

}  // namespace boostbin
