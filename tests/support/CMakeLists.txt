add_library(test_random_data STATIC random_data.cpp)
target_include_directories(test_random_data PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_random_data PUBLIC boostbin_binning)

add_library(test_command STATIC command.cpp)
target_include_directories(test_command PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test_command PRIVATE
  BOOSTBIN_BINARY_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  BOOSTBIN_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
add_library(test_oracles STATIC double_learner.cpp plain_backend.cpp problems.cpp)
target_link_libraries(test_oracles PUBLIC boostbin_training test_random_data)

add_library(test_reading STATIC reading.cpp)
target_include_directories(test_reading PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_reading PUBLIC boostbin_read)

add_library(test_random_model STATIC random_model.cpp)
target_include_directories(test_random_model PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_random_model PUBLIC boostbin_model)
