boostbin_test(base SOURCES bit_field_test.cpp parallel_test.cpp portable_math_test.cpp USES boostbin_base test_command)
boostbin_test(base
  SOURCES output_file_test.cpp portable_math_test.cpp
  USES boostbin_base test_command)
