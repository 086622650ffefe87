boostbin_library(io
  SOURCES csv_output.cpp names.cpp
  USES boostbin_base PkgConfig::utf8proc)
