# The tests build these sources again, against the emulator.
set(host_sources backend.cpp binner.cpp device.cpp memory.cpp node_searcher.cpp stream.cpp)
list(TRANSFORM host_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(BOOSTBIN_CUDA_HOST_SOURCES ${host_sources} PARENT_SCOPE)

if(NOT BOOSTBIN_HAS_CUDA)
  boostbin_library(cuda SOURCES absent.cpp USES boostbin_tree)
  return()
endif()

boostbin_library(cuda SOURCES ${host_sources} kernels.cu USES boostbin_tree)
target_link_libraries(boostbin_cuda PRIVATE CUDA::cudart_static)
set_target_properties(boostbin_cuda PROPERTIES CUDA_ARCHITECTURES OFF)
target_compile_options(boostbin_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${BOOSTBIN_NVCC_OPTIONS}>")
