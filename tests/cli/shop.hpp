#pragma once

// A small table that suits several objectives, and a check on refusals.

#include <gmock/gmock.h>

#include <array>
#include <string>

#include "support/command.hpp"

namespace boostbin {

/// `price` follows from `size` and `colour`, and `sold` and `band` from `price`.
inline std::string shop_table(int rows = 120) {
  constexpr std::array colours{"red", "green", "blue"};
  constexpr std::array bands{"low", "mid", "top"};
  std::string table = "size,colour,price,sold,band\n";
  for (int row = 0; row < rows; ++row) {
    const int size = row * 7 % 20;
    const int price = (3 * size) + (20 * (row % 3));
    table += std::to_string(size) + ',' + colours[row % 3] + ',' + std::to_string(price) +
             (price > 48 ? ",yes," : ",no,") + bands[price / 33] + '\n';
  }
  return table;
}

/// A workspace with `shop.csv`, and `model.bin` trained on it for the column `label`.
struct Shop : Workspace {
  explicit Shop(const std::string& label = "price", const std::string& flags = "--rounds 30") {
    write("shop.csv", shop_table());
    std::string others;
    for (const char* other : {"price", "sold", "band"}) {
      if (other != label) others += std::string(other) + ',';
    }
    output_of("train --data shop.csv --label " + label + " --ignore " + others + ' ' + flags);
  }
};

/// The command printed no result, and ended with `status` and a message that holds `cause`.
inline testing::Matcher<Outcome> is_refusal(int status, const std::string& cause) {
  return testing::AllOf(testing::Field("status", &Outcome::status, status),
                        testing::Field("output", &Outcome::output, ""),
                        testing::Field("errors", &Outcome::errors, testing::HasSubstr(cause)));
}

}  // namespace boostbin
