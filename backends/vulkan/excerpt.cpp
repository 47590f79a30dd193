#include "backends/vulkan/excerpt.hpp"

#include <algorithm>

#include "backends/vulkan/layer.hpp"

namespace vkfuse::detail::vulkan {
namespace {

// Four elements of the widest type.
constexpr std::int64_t kLongestVector = 2 * kStorageGranule;

std::unique_ptr<Excerpt> make_excerpt(std::int64_t offset, std::int64_t size) {
  auto excerpt = std::make_unique<Excerpt>();
  excerpt->excerpt = true;
  excerpt->offset = offset;
  excerpt->size = size;
  excerpt->bytes = round_up(size, kLongestVector);  // what plans take it for
  return excerpt;
}

}  // namespace

std::unique_ptr<Excerpt> borrow(LogicalDevice& device, VkBuffer buffer, VkBufferUsageFlags usage,
                                std::int64_t offset, std::int64_t size) {
  std::unique_ptr<Excerpt> excerpt = make_excerpt(offset, size);
  Buffer& block = excerpt->borrowed;
  block.handle = {device.handle, buffer, nullptr};
  block.usage = usage;
  block.borrowed = true;
  if (!fits_descriptor(device.capabilities(), offset, size)) block.address = device.address_of(buffer);
  excerpt->block = &block;
  if (Layer::installed != nullptr) Layer::installed->borrowed(device, excerpt->region());
  return excerpt;
}

std::unique_ptr<Excerpt> part_of(Range& whole, std::int64_t offset, std::int64_t size) {
  if (offset % kWordBytes != 0 || size % kWordBytes != 0) return nullptr;
  std::unique_ptr<Excerpt> excerpt = make_excerpt(whole.offset + offset, size);
  excerpt->block = whole.block;
  excerpt->whole = whole.whole;
  return excerpt;
}

bool share_memory(const Range& a, const Range& b) {
  return a.block->handle.get() == b.block->handle.get() && a.offset < b.offset + b.size &&
         b.offset < a.offset + a.size;
}

bool fits_descriptor(const Capabilities& device, std::int64_t offset, std::int64_t size) {
  return (offset % device.binding_alignment) + size <= device.limits.max_binding_bytes;
}

Reach reach_of(const Range& range, const Capabilities& device) {
  const bool described = fits_descriptor(device, range.offset, range.size);
  const bool vectors = range.offset % std::max(device.binding_alignment, kStorageGranule) == 0 &&
                       range.size % kLongestVector == 0;
  if (!vectors) return described ? Reach::Words : Reach::WordsByAddress;
  // Runs read past the end, which only our own blocks allow.
  if (!device.limits.runs || !range.block->borrowed) return Reach::Usual;
  return described ? Reach::Descriptor : Reach::WordsByAddress;
}

bool is_like_pooled(const Range& range, const Capabilities& device) {
  return !range.excerpt ||
         (range.offset % device.binding_alignment == 0 && range.size % kStorageGranule == 0);
}

}  // namespace vkfuse::detail::vulkan
