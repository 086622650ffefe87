boostbin_library(model
  SOURCES container.cpp flat_forest.cpp importance.cpp model_file.cpp predictor.cpp tile.cpp
  USES boostbin_base PkgConfig::xxhash)
