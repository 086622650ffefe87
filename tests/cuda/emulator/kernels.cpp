// The source that nvcc compiles, as plain C++.

#include "cuda/kernels.cu"
