boostbin_library(base
  SOURCES buffer.cpp cores.cpp log.cpp parallel.cpp stage_timer.cpp
  USES fmt::fmt OpenMP::OpenMP_CXX PkgConfig::utf8proc)
