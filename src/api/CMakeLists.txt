boostbin_library(api
  SOURCES evaluate.cpp explain.cpp inspect.cpp json_output.cpp predict.cpp scoring.cpp text_output.cpp
    prediction_format.cpp
  USES boostbin_config boostbin_io boostbin_metric boostbin_model)
target_link_libraries(boostbin_api PRIVATE nlohmann_json::nlohmann_json)
boostbin_library(devices SOURCES check_table.cpp devices.cpp USES boostbin_train)
