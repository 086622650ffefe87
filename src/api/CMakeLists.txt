boostbin_library(api
  SOURCES evaluate.cpp explain.cpp inspect.cpp json_output.cpp predict.cpp
    prediction_format.cpp report.cpp scoring.cpp text_output.cpp
  USES boostbin_config boostbin_io boostbin_metric boostbin_model boostbin_report)
target_link_libraries(boostbin_api PRIVATE nlohmann_json::nlohmann_json)
boostbin_library(devices SOURCES check_table.cpp devices.cpp USES boostbin_train)
