#pragma once

#include <algorithm>
#include <cstdint>
#include <list>
#include <map>
#include <tuple>

#include "backends/vulkan/buffer.hpp"
#include "backends/vulkan/serial.hpp"
#include "runtime/backend.hpp"

namespace vkfuse::detail::vulkan {

/// The `Storage` of this backend: a range of a block.
struct Range : Storage {
  const Buffer* block = nullptr;
  std::int64_t offset = 0;
  std::int64_t size = 0;  ///< At least `bytes`, except in an `Excerpt`.
  /// No later command touches the range. It outlasts a free, so that the next owner knows what to wait for.
  Marks last_use;
  Marks last_write;
  Range* whole = this;  ///< What it is a part of, whose marks count in place of its own.
  bool excerpt = false;

  [[nodiscard]] Region region() { return part(0, std::min(bytes, size)); }
  [[nodiscard]] Region part(std::int64_t first, std::int64_t count) {
    return {block, offset + first, count, whole};
  }
};

/// Cuts blocks into ranges, best fit first, and joins free neighbours. The same requests always get the same
/// ranges, so a loop stays in memory that is paged in and cached. It makes no Vulkan call and takes no lock,
/// and uses the heap only to hold more ranges than ever before.
class RangeAllocator {
 public:
  /// Offers all of `block`, which must outlive its ranges.
  void add_block(const Buffer& block);

  /// Withdraws `block` if it is all free and no command after `finished` uses it.
  bool remove_block(const Buffer& block, const Serials& finished) noexcept;

  /// Null unless the smallest hole that fits is at most `largest_hole`.
  Range* take(std::int64_t size, std::int64_t largest_hole = kNoBudget);
  void give_back(Range& range) noexcept;

 private:
  struct Node;
  using Nodes = std::list<Node>;
  /// Size, the block's origin, offset.
  using HoleKey = std::tuple<std::int64_t, std::uint64_t, std::int64_t>;
  using Holes = std::map<HoleKey, Node*>;

  struct Node : Range {
    Nodes::iterator self;
    /// Its entry in `holes_`, parked here while it is not a hole, so that freeing never allocates.
    Holes::node_type entry;
    [[nodiscard]] bool is_hole() const { return entry.empty(); }
  };

  Node& insert_node(Nodes::iterator before);
  void open_hole(Node& node) noexcept;
  void close_hole(Node& node) noexcept;
  void absorb(Node& node, Node& neighbour) noexcept;

  Nodes nodes_;  // each block's ranges together, by offset
  Nodes spare_;
  Holes holes_;
};

}  // namespace vkfuse::detail::vulkan
