#include "boostbin/verbosity.hpp"

#include "runtime/log.hpp"

namespace boostbin {

void set_verbosity(Verbosity verbosity) {
  log::set_level(verbosity == Verbosity::quiet     ? log::Level::error
                 : verbosity == Verbosity::verbose ? log::Level::detail
                                                   : log::Level::info);
}

}  // namespace boostbin
