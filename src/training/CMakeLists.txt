# Training works on any `Device`. Only the entry point names the back ends.
boostbin_library(training
  SOURCES boosting.cpp checkpoint.cpp constraints.cpp defaults.cpp fit.cpp load.cpp
    round_log.cpp round_maker.cpp
    automatic.cpp category_groups.cpp column_pairs.cpp first_gradients.cpp hold_out.cpp
    learn.cpp target_statistics.cpp trials.cpp
  USES boostbin_config boostbin_io boostbin_metric boostbin_model boostbin_objective boostbin_tree
    PkgConfig::xxhash)
boostbin_library(train SOURCES train.cpp USES boostbin_training boostbin_cpu boostbin_cuda)
