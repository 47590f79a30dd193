#include "fusion/access.hpp"

#include <algorithm>
#include <span>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

Coordinates through_broadcast(const Shape& from, const Coordinates& at, IndexPool& pool) {
  Coordinates coordinates(at.end() - from.size(), at.end());
  for (std::size_t axis = 0; axis < from.size(); ++axis) {
    if (from[axis] == 1) coordinates[axis] = pool.constant(0);
  }
  return coordinates;
}

// Run by run of axes with equal element counts, so that an axis the reshape leaves alone keeps its
// coordinate.
Coordinates through_reshape(const Shape& from, const Shape& to, const Coordinates& at, IndexPool& pool) {
  Coordinates coordinates;
  std::size_t next = 0;
  while (coordinates.size() < from.size()) {
    Shape from_run = {from[coordinates.size()]};
    Shape to_run;
    Coordinates run;
    while (element_count(from_run) != element_count(to_run)) {
      if (element_count(from_run) < element_count(to_run)) {
        from_run.push_back(from[coordinates.size() + from_run.size()]);
      } else {
        to_run.push_back(to[next]);
        run.push_back(at[next++]);
      }
    }
    for (const Index index : pool.unflatten(pool.flatten(run, to_run), from_run))
      coordinates.push_back(index);
  }
  return coordinates;
}

Coordinates through_view(const Node& view, const Shape& from, const Coordinates& at, IndexPool& pool) {
  if (view.op == Op::Broadcast) return through_broadcast(from, at, pool);
  if (view.op == Op::Reshape) return through_reshape(from, view.shape, at, pool);
  if (view.op == Op::Window) {
    const auto axis = static_cast<std::size_t>(view.attributes[0]);
    Coordinates merged = at;
    merged[axis] = pool.add(pool.affine(at[axis], view.attributes[2], view.attributes[1]),
                            pool.affine(at[axis + 1], view.attributes[3]));
    merged.erase(merged.begin() + axis + 1);
    return merged;
  }
  Coordinates coordinates(at.size());
  for (std::size_t axis = 0; axis < at.size(); ++axis) {
    if (view.op == Op::Permute) {
      coordinates[static_cast<std::size_t>(view.attributes[axis])] = at[axis];
    } else {
      coordinates[axis] = pool.affine(at[axis], view.attributes[at.size() + axis], view.attributes[axis]);
    }
  }
  return coordinates;
}

Accesses through_join(const Graph& graph, const Node& join, const Coordinates& at, IndexPool& pool) {
  const Shape& inner = graph.nodes[join.operands[0]].shape;
  Element first{join.operands[0], at};
  Element second{join.operands[1], {}};
  if (join.op == Op::Pad) {
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      first.coordinates[axis] = pool.affine(at[axis], 1, -join.attributes[axis]);
    }
  } else {
    const auto axis = static_cast<std::size_t>(join.attributes[0]);
    second.coordinates = at;
    second.coordinates[axis] = pool.affine(at[axis], 1, -inner[axis]);
  }

  Accesses result;
  for (std::size_t axis = 0; axis < at.size(); ++axis) {
    if (inner[axis] == join.shape[axis]) continue;
    const Range range = pool.range(first.coordinates[axis]);
    if (range.max < 0 || range.min >= inner[axis]) return {{second}, {}};
    if (range.min < 0 || range.max >= inner[axis])
      result.conditions.push_back({first.coordinates[axis], inner[axis]});
  }
  result.elements = {first};
  if (!result.conditions.empty()) result.elements.push_back(second);
  return result;
}

// `at`, with the coordinate on an indexed operation's axis taken from the element `index`.
Coordinates looked_up(const Graph& graph, const Node& node, Coordinates at, const Element& index,
                      IndexPool& pool) {
  const auto axis = static_cast<std::size_t>(node.attributes[0]);
  at[axis] = pool.lookup({index.node, index.coordinates}, graph.nodes[node.operands[0]].shape[axis]);
  return at;
}

Element broadcast_element(const Graph& graph, int id, const Coordinates& at, IndexPool& pool) {
  return {id, through_broadcast(graph.nodes[id].shape, at, pool)};
}

Turn turn_of_product(const Graph& graph, const Node& node, IndexPool& pool) {
  const Shape& a = graph.nodes[node.operands[0]].shape;
  const Shape& b = graph.nodes[node.operands[1]].shape;
  Shape shape = a.size() > b.size() ? a : b;  // of one part's results
  for (std::size_t back = 3; back <= std::min(a.size(), b.size()); ++back) {
    shape[shape.size() - back] = std::max(a[a.size() - back], b[b.size() - back]);
  }
  const std::size_t last = shape.size() - 1;
  shape[last - 1] = a[a.size() - 2];
  shape[last] = b[b.size() - 1];

  Coordinates left = pool.unflatten(pool.remainder(pool.variable(0, node.size()), node.geometry.rows), shape);
  Coordinates right = left;
  left[last] = right[last - 1] = pool.variable(1, node.geometry.columns);
  return {{broadcast_element(graph, node.operands[0], left, pool),
           broadcast_element(graph, node.operands[1], right, pool)},
          {}};
}

Turn turn_of_attention(const Graph& graph, const Node& node, IndexPool& pool) {
  const Shape& keys = graph.nodes[node.operands[1]].shape;
  const Index key = pool.variable(1, keys[keys.size() - 2]);
  const Index along = pool.variable(2, keys[keys.size() - 1]);
  const Coordinates at = pool.unflatten(pool.variable(0, node.size()), node.shape);
  const std::size_t last = at.size() - 1;
  const auto element = [&](int operand, Index row, Index column) {
    Coordinates wanted = at;
    wanted[last - 1] = row;
    wanted[last] = column;
    Element result = broadcast_element(graph, node.operands[operand], wanted, pool);
    const Shape& own = graph.nodes[result.node].shape;
    for (std::size_t axis = 0; axis + 2 < own.size(); ++axis) {
      const std::int64_t sharers = node.shape[at.size() - own.size() + axis] / own[axis];
      result.coordinates[axis] = pool.quotient(result.coordinates[axis], sharers);
    }
    return result;
  };
  return {{element(0, at[last - 1], along), element(1, key, along), element(2, key, at[last]),
           element(3, at[last - 1], key)},
          {}};
}

}  // namespace

Shape loop_shape(const Graph& graph, const Node& node) {
  if (!node.is(OpClass::Update)) return node.shape;
  const Shape& second = graph.nodes[node.operands[1]].shape;
  if (node.op != Op::Scatter) return second;
  const auto axis = static_cast<std::size_t>(node.attributes[0]);
  Shape shape = node.shape;
  shape[axis] = second[axis];
  return shape;
}

Turn turn_of(const Graph& graph, const Node& node, IndexPool& pool) {
  if (node.op == Op::Attention) return turn_of_attention(graph, node, pool);
  if (node.is(OpClass::Contraction)) return turn_of_product(graph, node, pool);
  const Shape shape =
      node.is(OpClass::Reduction) ? graph.nodes[node.operands[0]].shape : loop_shape(graph, node);
  const Coordinates at = pool.unflatten(pool.variable(0, element_count(shape)), shape);
  Turn turn;
  for (const int operand : std::span(node.operands).subspan(node.is(OpClass::Update) ? 1 : 0)) {
    turn.elements.push_back(broadcast_element(graph, operand, at, pool));
  }
  if (node.op == Op::Assign) turn.target = through_view(node, node.shape, at, pool);
  if (node.op == Op::Scatter) turn.target = looked_up(graph, node, at, turn.elements[0], pool);
  return turn;
}

Accesses accesses(const Graph& graph, const Element& element, IndexPool& pool) {
  const Node& node = graph.nodes[element.node];
  const Coordinates& at = element.coordinates;
  if (node.is(OpClass::Join)) return through_join(graph, node, at, pool);
  if (node.is(OpClass::Gather)) {
    const Element index = broadcast_element(graph, node.operands[1], at, pool);
    return {
        {index, broadcast_element(graph, node.operands[0], looked_up(graph, node, at, index, pool), pool)},
        {}};
  }

  Accesses result;
  for (const int operand : node.operands) {
    const Shape& from = graph.nodes[operand].shape;
    if (node.is(OpClass::View)) {
      result.elements.push_back({operand, through_view(node, from, at, pool)});
    } else if (node.is(OpClass::Reduction)) {
      ensure(node.unrolls(), "only a tiny reduction is computed element by element");
      const Index row = pool.flatten(at, node.shape);
      for (std::int64_t column = 0; column < node.geometry.columns; ++column) {
        const Index position = node.geometry.position(pool, row, pool.constant(column));
        result.elements.push_back({operand, pool.unflatten(position, from)});
      }
    } else {
      result.elements.push_back({operand, through_broadcast(from, at, pool)});
    }
  }
  return result;
}

}  // namespace vkfuse::detail
