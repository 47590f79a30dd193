#include "fusion/results.hpp"

#include <optional>

#include "fusion/access.hpp"

namespace vkfuse::detail {
namespace {

// The strides of a view whose operand has `layout`; none if its addresses are not linear in its coordinates.
std::optional<Layout> view_layout(const Graph& graph, int view, const Layout& layout) {
  IndexPool pool;
  Element element{view, {}};
  for (const std::int64_t length : graph.nodes[view].shape) {
    element.coordinates.push_back(pool.variable(static_cast<int>(element.coordinates.size()), length));
  }
  const Index address = pool.address(accesses(graph, element, pool).elements[0].coordinates, layout);

  Layout result{.offset = pool.sum(address).constant, .strides = {}};
  for (const auto& [id, stride] : pool.sum(address).terms) {
    if (pool.atom(id).kind != IndexPool::Atom::Kind::Variable) return std::nullopt;
    result.strides[static_cast<std::size_t>(pool.atom(id).variable)] = stride;
  }
  return result;
}

class Locator {
 public:
  Locator(const Graph& graph, bool fusion)
      : graph_(&graph),
        fusion_(fusion),
        uses_(graph.nodes.size()),
        places_(graph.nodes.size()),
        epilogues_(find_epilogues(graph)) {
    for (const Node& node : graph.nodes) {
      for (const int operand : node.operands) ++uses_[operand];
    }
    for (const Graph::Held& held : graph.held) ++uses_[held.node];
  }

  Result locate(const Graph::Held& held) {
    std::vector<int> views;  // from the result down to a node whose place is known
    int id = held.node;
    for (; !places_[id] && node(id).is(OpClass::View) && !computed_directly(id); id = node(id).operands[0]) {
      views.push_back(id);
    }
    Place place = places_[id].value_or(own_place(id));
    for (; !views.empty(); views.pop_back()) {
      const std::optional<Layout> layout = view_layout(*graph_, views.back(), place.layout);
      place = layout ? Place{place.node, *layout} : own_place(views.back());
      places_[views.back()] = place;
    }
    return {held.operation, place.node, place.layout};
  }

 private:
  struct Place {
    int node;
    Layout layout;
  };

  [[nodiscard]] const Node& node(int id) const { return graph_->nodes[id]; }

  [[nodiscard]] Place own_place(int id) const {
    return {id, node(id).kind == Node::Kind::Input ? node(id).layout : dense_layout(node(id).shape)};
  }

  // When a view is the only use of an elementwise value, computing just the view is less work, and leaves it
  // dense for whoever reads it. But an epilogue is free only in its own order.
  [[nodiscard]] bool computed_directly(int id) const {
    for (; node(id).is(OpClass::View); id = node(id).operands[0]) {
      const int operand = node(id).operands[0];
      if (uses_[operand] > 1 || node(id).size() > node(operand).size()) return false;
    }
    return fusion_ && node(id).kind == Node::Kind::Operation && !node(id).is(OpClass::Reduction) &&
           !node(id).has_own_loops() && !epilogues_[id];
  }

  const Graph* graph_;
  bool fusion_;
  std::vector<int> uses_;
  std::vector<std::optional<Place>> places_;
  std::vector<bool> epilogues_;
};

}  // namespace

std::vector<Result> locate_results(const Graph& graph, bool fusion) {
  Locator locator(graph, fusion);
  std::vector<Result> results;
  results.reserve(graph.held.size());
  for (const Graph::Held& held : graph.held) results.push_back(locator.locate(held));
  return results;
}

}  // namespace vkfuse::detail
