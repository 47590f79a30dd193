#pragma once

// Data parallelism over MPI. Link vkfuse::distributed, and start the program with mpirun; without that it is
// the only rank. All ranks must make the same calls in the same order, from one thread at a time. Ranks that
// disagree on the call, or on a shape or type, all get `ErrorCode::InvalidArgument`. See docs/training.md.

#include <cstdint>
#include <span>
#include <vector>

#include "vkfuse/chunked.hpp"
#include "vkfuse/device.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"
#include "vkfuse/training.hpp"

namespace vkfuse::distributed {

/// The first call of any function here starts MPI, unless the program has.
VKFUSE_API int rank();
VKFUSE_API int size();
/// The rank among those on this machine.
VKFUSE_API int local_rank();

/// Unless a device is named, the ranks of a machine take turns at those of its best kind.
VKFUSE_API Device open_device(DeviceOptions options = {});

enum class Reduce : std::uint8_t {
  Sum,
  Prod,
  Min,   ///< NaN if there is one.
  Max,   ///< NaN if there is one.
  Mean,  ///< Of floats.
};

// These wait for their tensor and for the other ranks. Results have its type, and lie on its device. They
// have no gradient rule. If one rank cannot read its tensor, all get an error.

/// Combines the ranks' tensors element by element. 16-bit floats are combined in float32.
VKFUSE_API Tensor all_reduce(const Tensor& x, Reduce how = Reduce::Sum);
/// The ranks' tensors, joined in their order along the first axis; stacked, if they have none.
VKFUSE_API Tensor all_gather(const Tensor& x);
/// This rank's part of `all_reduce`, which is cut evenly along the first axis.
VKFUSE_API Tensor reduce_scatter(const Tensor& x, Reduce how = Reduce::Sum);
/// The tensor of rank `root`. The others give one of the same shape and type.
VKFUSE_API Tensor broadcast(const Tensor& x, int root = 0);

/// The keyword arguments of `average_gradients`.
struct AverageOptions {
  std::int64_t bucket_bytes = std::int64_t{16} << 20;  ///< Smaller tensors travel together, up to this size.
};

/// The mean of each tensor over the ranks. Each bucket is sent as soon as it has been computed, from the last
/// tensor to the first, while the device works on the rest.
VKFUSE_API std::vector<Tensor> average_gradients(std::span<const Tensor> gradients,
                                                 const AverageOptions& options = {});
inline NamedTensors average_gradients(NamedTensors gradients, const AverageOptions& options = {}) {
  std::vector<Tensor> listed;
  for (const auto& [name, gradient] : gradients) listed.push_back(gradient);
  listed = average_gradients(std::span<const Tensor>(listed), options);
  auto mean = listed.begin();
  for (auto& [name, gradient] : gradients) gradient = *mean++;
  return gradients;
}

/// `ChunkedRunner::run`, with each rank taking a consecutive share of the samples. All ranks give the same
/// inputs, such as one mapped file, and all get the joined results.
VKFUSE_API std::vector<HostArray> run_chunked(const ChunkFunction& function,
                                              const std::vector<JoinRule>& joins,
                                              const std::vector<HostArray>& inputs,
                                              const ChunkOptions& options = {});

}  // namespace vkfuse::distributed
