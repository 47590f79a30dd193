#pragma once

#include <array>
#include <cstdint>

#include "ir/dtype.hpp"
#include "ir/shape.hpp"

namespace vkfuse::detail {

/// Every storage's size is a multiple of this.
inline constexpr std::int64_t kStorageGranule = 16;

/// A kernel may load or store the whole vector of four that holds a tensor's last element.
constexpr std::int64_t storage_bytes(DType dtype, std::int64_t elements) {
  return round_up(round_up(elements, 4) * info(dtype).bytes, kStorageGranule);
}

/// `DeviceLimits::max_work` of a CPU driver on two cores, and of a slow discrete GPU.
inline constexpr std::int64_t kCpuWork = 6'000'000'000;
inline constexpr std::int64_t kDiscreteGpuWork = 50'000'000'000;

/// All that planning and code generation know about a device. The defaults are Vulkan's minimums.
struct DeviceLimits {
  bool cpu = false;  ///< Use the schedules for CPU drivers, not those for GPUs.

  std::int64_t max_binding_bytes = 128 << 20;  ///< A larger buffer is reached by its device address.
  /// The largest buffer: a multiple of twice `kStorageGranule` under 4 GiB, and at most `max_binding_bytes`
  /// on a device without addresses.
  std::int64_t max_tensor_bytes = 128 << 20;
  int max_bindings = 4;  ///< Storage buffers in one kernel.
  int max_push_constant_bytes = 128;
  int max_group_size = 128;         ///< Invocations in a group, all along x.
  std::int64_t max_groups = 65535;  ///< Groups in a dispatch, all along x.
  /// The `Kernel::work` of about 100 ms, here on a slow integrated GPU. No dispatch or submission takes more,
  /// since a driver resets a device that is busy for two seconds.
  std::int64_t max_work = 10'000'000'000;

  bool device_addresses = false;
  /// Bytes past the end of any buffer that a kernel may read by address, as long as it ignores them.
  int readable_slack = 0;

  /// The smallest subgroup that a compute pipeline can get; 1 if it cannot shuffle.
  int subgroup_size = 1;
  bool int64 = false;                  ///< Shaders may use 64-bit integers.
  bool float64 = false;                ///< And 64-bit floats. Implies `int64`, which their bits need.
  bool preserves_nan_float32 = false;  ///< The `SignedZeroInfNanPreserve` execution mode is available.
  bool preserves_nan_float64 = false;
  bool ieee_divide_sqrt =
      false;  ///< `/` and `sqrt` are known to be correctly rounded over their whole range.

  /// A subgroup should reach neighbouring elements as one run, from an address that its lanes share. On
  /// lavapipe, an access whose address differs between lanes is a loop over them. But if every lane reads the
  /// whole run and keeps its own part, version 26 makes that a few wide loads. (Version 22 is far slower so.)
  /// It needs device addresses, 64-bit integers, one subgroup size, and a vector's slack for each lane.
  bool runs = false;

  /// Which of a skeleton's candidate schedules to use. The autotuner chooses; 0 is the default.
  struct Tuning {
    static constexpr int kCandidates = 4;

    int row = 0;
    int contract = 0;
  };
  Tuning tuning{};

  /// The hardware's product of a float16 `rows` by `depth` matrix and a `depth` by `columns` one, summed in
  /// float32 by a subgroup of this size. All zero if there is none that we can use.
  struct CooperativeMatrix {
    // The tile that a group of the schedule computes, which the shape must divide.
    static constexpr int kTileRows = 32;
    static constexpr int kTileColumns = 64;
    static constexpr int kTileDepth = 16;
    static constexpr int kGroupSize = 128;

    int rows = 0;
    int columns = 0;
    int depth = 0;
    int subgroup_size = 0;

    /// How many of a tile's products each subgroup takes; 0 if they cannot be shared out.
    [[nodiscard]] constexpr int share() const {
      const auto divides = [](int part, int whole) { return part > 0 && whole % part == 0; };
      if (!divides(rows, kTileRows) || !divides(columns, kTileColumns) || !divides(depth, kTileDepth) ||
          !divides(subgroup_size, kGroupSize) || rows % 8 + columns % 8 + depth % 8 != 0)
        return 0;
      const int products = kTileRows / rows * (kTileColumns / columns);
      return divides(kGroupSize / subgroup_size, products) ? products * subgroup_size / kGroupSize : 0;
    }
  };
  CooperativeMatrix cooperative{};

  /// What only users' kernels can need.
  struct Custom {
    int max_invocations = 128;
    std::array<std::int64_t, 3> max_group_shape = {128, 128, 64};
    std::array<std::int64_t, 3> max_groups = {65535, 65535, 65535};
    std::int64_t max_shared_bytes = 16384;
    unsigned subgroup_operations = 1;  ///< `VkSubgroupFeatureFlags`.

    /// For devices that run no shader, and so should refuse few.
    static constexpr Custom ample() {
      return {1024, {1024, 1024, 1024}, {kMaxElements, kMaxElements, kMaxElements}, 65536, 0xFF};
    }
  };
  Custom custom{};

  [[nodiscard]] constexpr bool fits(DType dtype, std::int64_t elements) const {
    return elements * info(dtype).bytes <= max_tensor_bytes;
  }
  [[nodiscard]] constexpr bool has(DType dtype) const {
    return info(dtype).bytes < 8 || (dtype == DType::Float64 ? float64 : int64);
  }
};

}  // namespace vkfuse::detail
