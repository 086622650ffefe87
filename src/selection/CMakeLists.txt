boostbin_library(selection
  SOURCES config_file.cpp cross_validate.cpp folds.cpp out_of_fold.cpp study.cpp trial_run.cpp
    tune.cpp walk.cpp
  USES boostbin_api boostbin_train)
