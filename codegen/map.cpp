// The Map skeleton: each invocation computes one vector, or one tile of four.

#include <vector>

#include "codegen/vector_body.hpp"

namespace vkfuse::detail {
namespace {

using Spread = Indexing::Spread;

// All loads come before all stores, since a buffer may be overwritten in place.
void compute_and_store(const Kernel& kernel, std::vector<VectorBody>& bodies) {
  for (VectorBody& body : bodies) {
    for (const Store& store : kernel.stores) body.value(store.value);
  }
  for (VectorBody& body : bodies) {
    for (const Store& store : kernel.stores) body.store(store, std::nullopt);
  }
}

// Every store is of a whole vector. So an odd size needs no other code for its tail: the last vector's spare
// lanes go to the buffer's padding.
void emit_linear(Emitter& emitter) {
  const Kernel& kernel = *emitter.kernel;
  const Index first = emitter.invocation(ceil_div(kernel.rows, kLanes), kLanes);
  Points points;
  for (int lane = 0; lane < kLanes; ++lane) {
    points[lane] = {{emitter.indexing.pool().affine(first, 1, lane)}, lane > 0 && kernel.rows % kLanes != 0};
  }
  std::vector<VectorBody> bodies = {VectorBody(emitter, points)};
  compute_and_store(kernel, bodies);
}

// The four coordinates of block `name` along one side of the matrix. At a ragged edge the last is repeated,
// and the invocation stores the same value again.
std::array<Index, kLanes> side_of_tile(Emitter& emitter, const std::string& name, std::int64_t length) {
  std::array<Index, kLanes> side{};
  if (length % kLanes == 0) {
    const Index first = emitter.indexing.variable(name, length / kLanes, kLanes, Spread::Other);
    for (int k = 0; k < kLanes; ++k) side[k] = emitter.indexing.pool().affine(first, 1, k);
    return side;
  }
  const std::string last = emitter.parameters.size("edge", length - 1, name[0]);
  for (int k = 0; k < kLanes; ++k) {
    emitter.out.line("uint ", name, k, " = min(", name, " * ", kLanes, "u + ", k, "u, ", last, ");");
    side[k] = emitter.indexing.variable(cat(name, k), length, 1, Spread::Other);
  }
  return side;
}

void emit_tiled(Emitter& emitter) {
  const Kernel& kernel = *emitter.kernel;
  Writer& out = emitter.out;
  IndexPool& pool = emitter.indexing.pool();
  const std::int64_t width = kernel.schedule.tile_stride;
  const std::int64_t height = kernel.rows / width;
  const int group_width = kernel.schedule.tile_width;
  const int group_height = kernel.schedule.group_size / group_width;

  const std::int64_t groups_across = ceil_div(width, std::int64_t{group_width} * kLanes);
  emitter.launch(groups_across * ceil_div(height, std::int64_t{group_height} * kLanes));
  const std::string across = emitter.parameters.size("across", groups_across);
  out.line("uint x = group % ", across, " * ", group_width, "u + gl_LocalInvocationIndex % ", group_width,
           "u;");
  out.line("uint y = group / ", across, " * ", group_height, "u + gl_LocalInvocationIndex / ", group_width,
           "u;");
  const std::string blocks_across = emitter.parameters.size("width", ceil_div(width, kLanes));
  const std::string blocks_down = emitter.parameters.size("height", ceil_div(height, kLanes));
  out.line("if (x >= ", blocks_across, " || y >= ", blocks_down, ") return;");

  const std::array<Index, kLanes> xs = side_of_tile(emitter, "x", width);
  std::vector<VectorBody> bodies;
  for (const Index y : side_of_tile(emitter, "y", height)) {
    Points points;
    for (int lane = 0; lane < kLanes; ++lane)
      points[lane].variables = {pool.add(pool.affine(y, width), xs[lane])};
    bodies.emplace_back(emitter, points, /*shares_loads=*/true);
  }
  compute_and_store(kernel, bodies);
}

}  // namespace

void emit_map(Emitter& emitter) {
  if (emitter.kernel->schedule.tile_stride == 0) {
    emit_linear(emitter);
  } else {
    emit_tiled(emitter);
  }
}

}  // namespace vkfuse::detail
