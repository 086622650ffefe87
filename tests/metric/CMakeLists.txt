boostbin_test(metric SOURCES metric_test.cpp reference_test.cpp USES boostbin_metric)
