if(NOT BOOSTBIN_HAS_MPI)
  return()
endif()

add_executable(boostbin-mpi-emulated $<TARGET_OBJECTS:boostbin-mpi>)
target_link_libraries(boostbin-mpi-emulated
  PRIVATE boostbin_cuda_emulated $<TARGET_PROPERTY:boostbin-mpi,LINK_LIBRARIES>)

boostbin_test(cluster SOURCES failures_test.cpp same_bytes_test.cpp validation_test.cpp
  USES boostbin_api test_command)
add_dependencies(cluster_test boostbin boostbin-mpi boostbin-mpi-emulated)
