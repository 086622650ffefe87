#pragma once

// What the reader makes of some files, as one line that a test can spell out.
//
// `x c y | 1.5 [red] 0 | _ [blue] 1` is the features and then the label, with `_` where missing and
// brackets round a category or a class. A refusal is `refused STATUS: message / remedy`.

#include <string>

#include "boostbin/parameters.hpp"

namespace boostbin::test {

struct Digest {
  std::string table;
  std::string log;
};

/// `files` are the contents, and `config` holds any keys but `label = "y"`.
Digest digest_of_training(const Names& files, const std::string& config = {});

/// Streams `text` under the schema of `training`, as `predict` does or, if `labelled`, as `eval`.
Digest digest_of_scoring(const std::string& training, const std::string& text,
                         const std::string& config = {}, bool labelled = false);

}  // namespace boostbin::test
