if(BOOSTBIN_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(NOT (BOOSTBIN_CUDA AND CMAKE_CUDA_COMPILER))
  message(STATUS "Building without the CUDA back end")
  return()
endif()

enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
if(CUDAToolkit_VERSION VERSION_LESS 12)
  message(WARNING "Building without the CUDA back end, which needs CUDA 12 or later")
  return()
endif()
set(BOOSTBIN_HAS_CUDA ON)

set(CMAKE_CUDA_STANDARD 20)
# CMake knows these only from 3.25.2 on.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

# These cover every card from sm_75 to sm_90. Later ones compile the PTX when they first run it.
set(BOOSTBIN_GPU_CODES sm_75 sm_80 sm_90)
set(CMAKE_CUDA_FLAGS_RELEASE "-O2 -DNDEBUG")
list(JOIN BOOSTBIN_GPU_CODES "," codes)
set(BOOSTBIN_NVCC_OPTIONS
  # One virtual architecture means one pass of the slow front end.
  -arch=compute_75 -code=${codes},compute_75
  # As on the host, a fused multiply-add would change the model.
  --fmad=false -Xcompiler=-ffp-contract=off
  # The tests read the PTX from the library.
  --no-compress)
