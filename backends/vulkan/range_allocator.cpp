#include "backends/vulkan/range_allocator.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace vkfuse::detail::vulkan {

void RangeAllocator::add_block(const Buffer& block) {
  Node& node = insert_node(nodes_.end());
  node.block = &block;
  node.offset = 0;
  node.size = block.size;
  node.last_use.set({});
  open_hole(node);
}

bool RangeAllocator::remove_block(const Buffer& block, const Serials& finished) noexcept {
  const auto hole = holes_.find({block.size, block.origin, 0});
  if (hole == holes_.end() || !covers(finished, hole->second->last_use.get())) return false;
  Node& node = *hole->second;
  close_hole(node);
  spare_.splice(spare_.begin(), nodes_, node.self);
  return true;
}

Range* RangeAllocator::take(std::int64_t size, std::int64_t largest_hole) {
  const auto hole = holes_.lower_bound({size, 0, 0});
  if (hole == holes_.end() || hole->second->size > largest_hole) return nullptr;
  Node& node = *hole->second;
  Node* const rest = node.size > size ? &insert_node(std::next(node.self)) : nullptr;  // all that can throw
  close_hole(node);
  if (rest != nullptr) {
    rest->block = node.block;
    rest->offset = node.offset + size;
    rest->size = node.size - size;
    rest->last_use.set(node.last_use.get());
    open_hole(*rest);
  }
  node.size = size;
  node.last_write.set(node.last_use.get());
  node.references.store(0, std::memory_order_relaxed);
  return &node;
}

void RangeAllocator::give_back(Range& range) noexcept {
  auto& node = static_cast<Node&>(range);
  const auto joins = [&](const Node& other) { return other.block == node.block && other.is_hole(); };
  if (node.self != nodes_.begin() && joins(*std::prev(node.self))) absorb(node, *std::prev(node.self));
  if (const auto next = std::next(node.self); next != nodes_.end() && joins(*next)) absorb(node, *next);
  open_hole(node);
}

RangeAllocator::Node& RangeAllocator::insert_node(Nodes::iterator before) {
  if (spare_.empty()) {
    Holes nursery;  // the only way to make a loose map entry
    Holes::node_type entry = nursery.extract(nursery.try_emplace({}).first);
    spare_.emplace_back().entry = std::move(entry);
  }
  const auto node = spare_.begin();
  nodes_.splice(before, spare_, node);
  node->self = node;
  return *node;
}

void RangeAllocator::open_hole(Node& node) noexcept {
  node.entry.key() = {node.size, node.block->origin, node.offset};
  node.entry.mapped() = &node;
  holes_.insert(std::exchange(node.entry, {}));
}

void RangeAllocator::close_hole(Node& node) noexcept {
  node.entry = holes_.extract({node.size, node.block->origin, node.offset});
}

void RangeAllocator::absorb(Node& node, Node& neighbour) noexcept {
  close_hole(neighbour);
  node.offset = std::min(node.offset, neighbour.offset);
  node.size += neighbour.size;
  node.last_use.set(later_of(node.last_use.get(), neighbour.last_use.get()));
  spare_.splice(spare_.begin(), nodes_, neighbour.self);
}

}  // namespace vkfuse::detail::vulkan
