#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "bench/workloads.hpp"
#include "runtime/backend.hpp"

namespace vkfuse::bench {

/// A workload's hand-written kernels, from bench/kernels, on buffers of their own. They run on the device's
/// backend with no recording or planning: what the driver can do with no runtime in the way.
class Baseline {
 public:
  /// The kernels are tuned for lavapipe 26 with subgroups of eight, and would mislead anywhere else: on 22.3
  /// one is a thousand times slower.
  static bool suits(const Device& device);
  /// Whole models have none.
  static bool exists_for(const Workload& workload) {
    return workload.inputs.size() < programs::kLayerWeights;
  }

  /// With `driver_math`, GLSL's built-ins stand in for the math library, which shows what accuracy costs.
  Baseline(const Workload& workload, const HostArrays& inputs, const Device& device, bool driver_math);

  /// Runs it and waits.
  void run();
  [[nodiscard]] HostArrays read() const;

 private:
  detail::Storage& add_buffer(std::size_t size);

  Device device_;  // first, so that the backend outlives the rest
  detail::Backend* backend_;
  std::vector<std::shared_ptr<detail::Storage>> owners_;
  std::vector<detail::Storage*> buffers_;
  std::vector<std::size_t> sizes_;
  std::vector<int> results_;
  std::unique_ptr<detail::Executable> executable_;
};

}  // namespace vkfuse::bench
