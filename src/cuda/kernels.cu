// Every kernel, as one translation unit: most of nvcc's time goes to the standard headers.

#include "cuda/binning.cu"
#include "cuda/columns.cu"
#include "cuda/ellpack.cu"
#include "cuda/gradients.cu"
#include "cuda/histogram.cu"
#include "cuda/leaf_sums.cu"
#include "cuda/loss.cu"
#include "cuda/partition.cu"
#include "cuda/refit.cu"
#include "cuda/scores.cu"
#include "cuda/split_search.cu"
