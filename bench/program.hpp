#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

#include "bench/workloads.hpp"

namespace vkfuse::bench {

template <class Action>
double milliseconds(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// A workload on one device, through the public interface.
class Program {
 public:
  Program(const Workload& workload, const HostArrays& inputs, const Device& device)
      : run_(workload.run), device_(device), inputs_(upload_inputs(workload, inputs, device)) {}

  /// Records it, and waits until the device is idle. Returns the milliseconds.
  double run() {
    results_.clear();
    return milliseconds([&] {
      results_ = run_(inputs_);
      device_.synchronize();
    });
  }

  /// The results of the last run.
  [[nodiscard]] HostArrays read() const {
    HostArrays arrays;
    for (const Tensor& result : results_) arrays.push_back(result.to_vector<float>());
    return arrays;
  }

 private:
  Results (*run_)(std::span<Tensor>);
  Device device_;
  std::vector<Tensor> inputs_;
  Results results_;
};

}  // namespace vkfuse::bench
