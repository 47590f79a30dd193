#pragma once

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "codegen/buffers.hpp"
#include "codegen/indexing.hpp"
#include "codegen/operators.hpp"

namespace vkfuse::detail {

/// What the parts of the generator share while they write one shader.
///
/// lavapipe makes a load whose address is the same across the subgroup even where no lane is active: after a
/// `return`, or in one more turn of a loop that tests at its top. By device address that can crash. So every
/// variable that is uniform is kept in range, and every loop tests at its end.
struct Emitter {
  Emitter(const Kernel& of, const DeviceLimits& device, std::span<const Reach> reaches)
      : kernel(&of),
        limits(&device),
        indexing(out, parameters),
        buffers(of, device, reaches, out, parameters, shader) {}

  /// Launches `count` groups, in as many dispatches as the device's limits ask for, and declares `group` as
  /// this one's number.
  void launch(std::int64_t count);

  struct Items {
    std::int64_t count;
    int each;       ///< For one invocation.
    int step;       ///< From one item's index to the next.
    int lane_step;  ///< The same inside a run, where there are runs.
  };
  /// Deals items out to the invocations, and calls `emit` to write the code for the item at an index.
  void for_each_item(const Items& items, absl::FunctionRef<void(Index)> emit);

  /// The invocation's number in its subgroup, times `step`.
  Index lane(std::int64_t step);

  /// What a reduction starts from.
  Lanes start_of(Op reduction, DType dtype);

  /// Opens a loop that the driver is asked to unroll.
  void open_unrolled_loop(const char* counter, int count);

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
void emit_contract(Emitter& emitter);
void emit_attention(Emitter& emitter);
void emit_scan(Emitter& emitter);
void emit_sort(Emitter& emitter);

}  // namespace vkfuse::detail
