boostbin_test(base SOURCES portable_math_test.cpp USES boostbin_base)
