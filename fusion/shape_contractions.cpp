// Like a reduction's geometry, all that is decided here follows from shapes and the device alone.

#include <algorithm>
#include <utility>

#include "fusion/graph.hpp"

namespace vkfuse::detail {
namespace {

// Every schedule takes a part's columns this many at a time, or a fraction of it.
constexpr std::int64_t kSpanGranule = 16;
constexpr std::int64_t kLongestSpan = kMaxVectorsPerInvocation * kLanes;

// When a contraction with few results is split so that more groups share it.
struct Parallelism {
  std::int64_t tile;  // roughly the side of a group's results
  std::int64_t too_few_groups;
  std::int64_t shortest_span;
};
constexpr Parallelism kCpuParallelism{16, 16, 2048};
constexpr Parallelism kGpuParallelism{64, 128, 512};

std::int64_t from_end(const Shape& shape, std::size_t places) { return shape[shape.size() - places]; }

std::int64_t choose_span(const Shape& shape, std::int64_t depth, const Parallelism& parallelism) {
  const std::int64_t height = from_end(shape, 2);
  const std::int64_t width = from_end(shape, 1);
  const std::int64_t groups = element_count(shape) / height / width * ceil_div(height, parallelism.tile) *
                              ceil_div(width, parallelism.tile);
  const std::int64_t wanted =
      groups < parallelism.too_few_groups ? 2 * parallelism.too_few_groups / groups : 1;
  const std::int64_t parts =
      std::max(std::min(wanted, depth / parallelism.shortest_span), ceil_div(depth, kLongestSpan));
  return parts == 1 ? depth : round_up(ceil_div(depth, parts), kSpanGranule);
}

// With one row or one column no load is used twice, and tiny matrices would leave most of each tile empty.
bool suits_tiles(const Shape& shape, const Parallelism& parallelism) {
  const std::int64_t matrix = from_end(shape, 2) * from_end(shape, 1);
  const bool many_tiny =
      16 * matrix <= parallelism.tile * parallelism.tile && element_count(shape) >= 256 * matrix;
  return from_end(shape, 1) > 1 && from_end(shape, 2) > 1 && !(many_tiny && shape.size() < max_rank);
}

// As the sums, for the Row skeleton, of products that have the axes [..., M, K, N] or those longer than one.
void reduce_products(Node& node, std::vector<Node>& nodes, std::int64_t depth) {
  const std::int64_t height = from_end(node.shape, 2);
  const std::int64_t width = from_end(node.shape, 1);
  const bool has_rows = height > 1 || width == 1;
  const auto spread = [&](const Shape& matrices, std::int64_t rows, std::int64_t columns) {
    Shape shape(std::span(matrices.begin(), matrices.size() - 2));
    if (has_rows) shape.push_back(rows);
    shape.push_back(depth);
    if (width > 1) shape.push_back(columns);
    return shape;
  };
  const auto view = [&](int id, const Shape& shape) {
    if (shape == nodes[id].shape) return id;
    const int reshaped = add_helper(nodes, node, Op::Reshape, shape, {id});
    nodes[reshaped].transient = nodes[id].transient;
    return reshaped;
  };
  const int left = view(node.operands[0], spread(nodes[node.operands[0]].shape, height, 1));
  const int right = view(node.operands[1], spread(nodes[node.operands[1]].shape, 1, width));
  const Shape shape = spread(node.shape, height, width);
  node.operands = {add_helper(nodes, node, Op::Multiply, shape, {left, right})};
  nodes.back().transient = true;
  node.op = Op::Sum;
  node.attributes = {std::int64_t{1} << (shape.size() - (width > 1 ? 2 : 1))};
}

int slice_depth(std::vector<Node>& nodes, const Node& product, std::size_t operand, std::int64_t first,
                std::int64_t count) {
  Shape shape = nodes[product.operands[operand]].shape;
  const std::size_t axis = shape.size() - 1 - operand;
  shape[axis] = count;
  absl::InlinedVector<std::int64_t, 4> attributes(shape.size(), 0);
  attributes.resize(2 * shape.size(), 1);
  attributes[axis] = first;
  return add_helper(nodes, product, Op::Slice, shape, {product.operands[operand]}, attributes);
}

void shape(Node& node, std::vector<Node>& nodes, const DeviceLimits& limits) {
  const std::int64_t depth = from_end(nodes[node.operands[0]].shape, 1);
  const Parallelism& parallelism = limits.cpu ? kCpuParallelism : kGpuParallelism;
  if (!suits_tiles(node.shape, parallelism) && node.size() * depth <= kMaxElements) {
    reduce_products(node, nodes, depth);
    return;
  }
  const std::int64_t span = choose_span(node.shape, depth, parallelism);
  const RowGeometry geometry{.rows = node.size(), .columns = depth, .span = span};
  const Shape parts = {geometry.parts(), node.size()};
  if (geometry.parts() == 1) {
    node.geometry = geometry;
  } else if (limits.fits(node.dtype, element_count(parts))) {
    node.operands = {add_helper(nodes, node, Op::MatMul, parts, node.operands, node.attributes)};
    nodes.back().geometry = geometry;
    node.op = Op::Sum;
    node.attributes = {0b01};
  } else {  // the parts' results would not fit one buffer, so add up two shorter products
    const auto half = [&](std::int64_t first, std::int64_t count) {
      Node product = node;
      product.operands = {slice_depth(nodes, node, 0, first, count),
                          slice_depth(nodes, node, 1, first, count)};
      shape(product, nodes, limits);
      nodes.push_back(std::move(product));
      return static_cast<int>(nodes.size()) - 1;
    };
    node.operands = {half(0, depth / 2), half(depth / 2, depth - (depth / 2))};
    node.op = Op::Add;
    node.attributes.clear();
  }
}

}  // namespace

Graph shape_contractions(Graph graph, const DeviceLimits& limits) {
  const auto is_product = [](const Node& node) { return node.op == Op::MatMul; };
  return rewrite(std::move(graph), is_product,
                 [&](Node& node, std::vector<Node>& nodes) { shape(node, nodes, limits); });
}

}  // namespace vkfuse::detail
