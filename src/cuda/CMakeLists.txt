boostbin_library(cuda SOURCES absent.cpp USES boostbin_base)
