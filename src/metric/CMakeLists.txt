boostbin_library(metric
  SOURCES classification.cpp metric.cpp ranking.cpp regression.cpp survival.cpp
  USES boostbin_config boostbin_objective)
