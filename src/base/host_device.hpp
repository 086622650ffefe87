#pragma once

// Marks a rule that the CPU and the GPU both run, so that they cannot disagree. It is always
// inlined, which lets each SIMD target vectorise the loop that calls it.
#ifdef __CUDACC__
#define BOOSTBIN_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define BOOSTBIN_HOST_DEVICE __attribute__((always_inline)) inline
#endif
