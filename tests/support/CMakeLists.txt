add_library(test_random_data STATIC random_data.cpp)
target_include_directories(test_random_data PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_random_data PUBLIC boostbin_binning)
