boostbin_test(io SOURCES digest.cpp round_trip_test.cpp rules_test.cpp USES test_reading hwy::hwy)
