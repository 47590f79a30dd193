#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ir/device_limits.hpp"
#include "ir/kernel.hpp"

namespace vkfuse::detail {

/// A kernel as GLSL, with its arguments. Sizes and scalars are arguments, so many kernels
/// share one source, and the source alone decides the pipeline and its layout.
struct Shader {
  /// Says that `parameters`, from `word` on, is filled in at each dispatch from item `source`.
  struct Patch {
    int word;
    int source;
    bool high = false;  ///< Of a scalar: it takes the upper half.
  };

  std::string glsl;
  /// For each storage descriptor of set 0, in order from binding 0: an index into `Kernel::bindings`.
  std::vector<int> descriptors;

  /// Push constants or, if `parameters_in_buffer`, a uniform buffer at the binding after the descriptors.
  /// Never empty, and at most 16 KiB.
  std::vector<std::uint32_t> parameters;
  bool parameters_in_buffer = false;
  std::vector<Patch> scalars;    ///< One word: half of the user's scalar number `source`.
  std::vector<Patch> addresses;  ///< Two words, low first: the device address of `Kernel::bindings[source]`.
  /// Two words: the first of `Kernel::bindings[source]` in its descriptor, and how many more follow that.
  std::vector<Patch> bounds;

  std::int64_t groups = 1;
  std::int64_t dispatches = 1;  ///< They share the groups out evenly, in order.
  int first_group = -1;         ///< The word of `parameters` that tells each dispatch where it starts.

  // Of a user's kernel, whose `glsl` is only a key.
  std::vector<std::uint32_t> spirv;
  std::vector<std::int64_t> ranges;  ///< For each descriptor, its bytes. If empty, they cover whole buffers.
  std::array<std::uint32_t, 2> groups_yz = {1, 1};
};

/// The comment on the second line of its source, which says what it computes.
std::string label_of(const Shader& shader);

/// How a kernel gets at a buffer. The application's own buffers need not have what ours do: an aligned start,
/// padding to whole vectors, an address and slack.
enum class Reach : std::uint8_t {
  Usual,
  Descriptor,      ///< Aligned whole vectors, but never by address, and with nothing to read past the end.
  Words,           ///< One word at a time, inside bounds that are given at each dispatch.
  WordsByAddress,  ///< The same, where that is too large for a descriptor.
};

/// `reaches` has one entry for each buffer of the plan, or none if they are all usual.
Shader generate_shader(const Kernel& kernel, const DeviceLimits& limits, std::span<const Reach> reaches = {});

}  // namespace vkfuse::detail
