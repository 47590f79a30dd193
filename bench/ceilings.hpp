#pragma once

#include "bench/workloads.hpp"

namespace vkfuse::bench {

/// What the device can do at best, as far as simple kernels show it.
struct Ceilings {
  /// Read plus written, by the faster of a copy command and a copying kernel.
  double gigabytes_per_second = 0;
  double gigaflops = 0;  ///< Of float32 multiply-adds in registers.
};

Ceilings measure_ceilings(const Device& device);

/// The floating-point operations in a workload's matrix products; 0 if it is too long to be seen whole.
double product_flops(const Workload& workload);

}  // namespace vkfuse::bench
