boostbin_test(cpu SOURCES backend_test.cpp kernels_test.cpp USES boostbin_cpu test_oracles)
