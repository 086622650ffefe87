// While it loads, Highway's shared library spends milliseconds in measuring the clock for its
// benchmark helpers, which boostbin never calls. That is about as long as scoring one row takes.
// The dynamic linker prefers this definition to the library's own.

#include <hwy/nanobenchmark.h>

uint64_t hwy::platform::TimerResolution() { return 1; }
