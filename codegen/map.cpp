// The Map skeleton: each invocation computes one vector, or a few, in a line or as a tile.

#include <vector>

#include "codegen/vector_body.hpp"

namespace vkfuse::detail {
namespace {

using Spread = Indexing::Spread;

// `ragged` says that the last vector has spare lanes.
void compute_and_store(const Kernel& kernel, std::vector<VectorBody>& bodies, bool ragged) {
  for (VectorBody& body : bodies) {
    for (const Store& store : kernel.stores) body.prepare(store);
  }
  for (VectorBody& body : bodies) {
    for (const Store& store : kernel.stores) {
      body.store(store, ragged && store.updates() ? std::optional(body.below(kernel.row, kernel.rows))
                                                  : std::nullopt);
    }
  }
}

// Every store but an update is of a whole vector. So an odd size needs no other code for its tail: the last
// vector's spare lanes go to the buffer's padding.
void emit_linear(Emitter& emitter) {
  const Kernel& kernel = *emitter.kernel;
  const Emitter::Items vectors{.count = ceil_div(kernel.rows, kLanes),
                               .each = kernel.schedule.unroll,
                               .step = kLanes,
                               .lane_step = kernel.schedule.together};
  emitter.for_each_item(vectors, [&](Index first) {
    Points points;
    for (int lane = 0; lane < kLanes; ++lane) {
      const int offset = lane_offset(kernel.schedule, lane, emitter.limits->subgroup_size);
      points[lane] = {{emitter.indexing.pool().affine(first, 1, offset)},
                      lane > 0 && kernel.rows % kLanes != 0};
    }
    std::vector<VectorBody> bodies = {VectorBody(emitter, points)};
    compute_and_store(kernel, bodies, kernel.rows % kLanes != 0);
  });
}

// The `count` coordinates of tile number `tile` along a side of the matrix. At a ragged edge the last ones
// are repeated, and the invocation stores the same values again.
std::vector<Index> side_of_tile(Emitter& emitter, const std::string& tile, int count, std::int64_t length,
                                Spread spread) {
  int together = count;  // coordinates that are inside or outside as one
  if (length % together != 0) together = count > kLanes && length % kLanes == 0 ? kLanes : 1;
  const std::string last = emitter.parameters.size("edge", (length / together) - 1, count);
  std::vector<Index> side;
  for (int k = 0; k < count / together; ++k) {
    const std::string piece = together == count ? tile : cat(tile, " * ", count / together, "u + ", k, "u");
    const std::string name = emitter.out.let("uint", "i", cat("min(", piece, ", ", last, ")"));
    const Index first = emitter.indexing.variable(name, length / together, together, spread);
    for (int offset = 0; offset < together; ++offset)
      side.push_back(emitter.indexing.pool().affine(first, 1, offset));
  }
  return side;
}

// Returns the columns and the rows of this invocation's tile.
std::array<std::vector<Index>, 2> place_tile(Emitter& emitter) {
  const Schedule& schedule = emitter.kernel->schedule;
  Writer& out = emitter.out;
  const std::int64_t width = schedule.tile_stride;
  const std::int64_t height = emitter.kernel->rows / width;
  const int columns_each = schedule.tile_columns;
  const int rows_each = schedule.unroll * kLanes / columns_each;
  // Where rows are whole runs, a subgroup's tiles lie side by side and are placed as one.
  const bool runs = columns_each < kLanes;
  const int lanes = runs ? emitter.limits->subgroup_size : 1;
  const char* local = runs ? "gl_SubgroupID" : "gl_LocalInvocationIndex";
  const int group_width = schedule.tile_width / lanes;
  const int group_height = schedule.group_size / schedule.tile_width;

  const std::int64_t tiles_across = ceil_div(width, std::int64_t{lanes} * columns_each);
  const std::int64_t tiles_down = ceil_div(height, rows_each);
  emitter.launch(ceil_div(tiles_across, group_width) * ceil_div(tiles_down, group_height));
  const std::string across = emitter.parameters.size("across", ceil_div(tiles_across, group_width));
  out.line("uint x = group % ", across, " * ", group_width, "u + ", local, " % ", group_width, "u;");
  out.line("uint y = group / ", across, " * ", group_height, "u + ", local, " / ", group_width, "u;");
  const bool exact = tiles_across % group_width == 0 && tiles_down % group_height == 0;
  if (!exact) {
    const std::string x_limit = emitter.parameters.size("width", tiles_across);
    out.line("if (x >= ", x_limit, " || y >= ", emitter.parameters.size("height", tiles_down), ") return;");
  }

  const Spread spread = runs ? Spread::Uniform : Spread::Other;
  std::vector<Index> columns = side_of_tile(emitter, "x", lanes * columns_each, width, spread);
  columns.resize(columns_each);
  if (runs) {
    const Index own = emitter.lane(columns_each);
    for (Index& column : columns) column = emitter.indexing.pool().add(column, own);
  }
  return {columns, side_of_tile(emitter, "y", rows_each, height, spread)};
}

void emit_tiled(Emitter& emitter) {
  const Kernel& kernel = *emitter.kernel;
  IndexPool& pool = emitter.indexing.pool();
  const auto [columns, rows] = place_tile(emitter);
  const auto point = [&](Index row, Index column) {
    return Point{{pool.add(pool.affine(row, kernel.schedule.tile_stride), column)}};
  };

  // Operands that are contiguous down the tile are loaded first, and in that direction.
  for (const Index column : columns) {
    for (std::size_t first = 0; first < rows.size(); first += kLanes) {
      Points points;
      for (int lane = 0; lane < kLanes; ++lane) points[lane] = point(rows[first + lane], column);
      VectorBody(emitter, points).preload_packs();
    }
  }

  std::vector<VectorBody> bodies;
  Points points;
  std::size_t count = 0;
  for (const Index row : rows) {
    for (const Index column : columns) {
      points[count++ % kLanes] = point(row, column);
      if (count % kLanes == 0) bodies.emplace_back(emitter, points);
    }
  }
  compute_and_store(kernel, bodies, false);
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
