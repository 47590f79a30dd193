#pragma once

#include <cstdint>
#include <string>

#include "codegen/buffers.hpp"
#include "codegen/indexing.hpp"

namespace vkfuse::detail {

/// What the parts of the generator share while they write one shader.
struct Emitter {
  Emitter(const Kernel& of, const DeviceLimits& device)
      : kernel(&of),
        limits(&device),
        indexing(out, parameters),
        buffers(of, device, out, parameters, shader) {}

  /// Lays `count` groups out in a grid, and declares `group` as this one's number. Returns whether the grid
  /// has groups to spare.
  bool launch(std::int64_t count);

  /// Declares this invocation's number in the dispatch, returns if that is not below `count`, and gives
  /// `step` times that number.
  Index invocation(std::int64_t count, std::int64_t step);

  const Kernel* kernel;
  const DeviceLimits* limits;
  Shader shader;
  Writer out;
  Parameters parameters;
  Indexing indexing;
  Buffers buffers;
};

/// An extent for a variable that takes `count` values. Small sizes would otherwise simplify further, and each
/// get a kernel of its own.
constexpr std::int64_t loose(std::int64_t count) { return count < 256 ? 256 : count; }

/// The skeletons: each writes the body of `main`.
void emit_map(Emitter& emitter);
void emit_row(Emitter& emitter);

}  // namespace vkfuse::detail
