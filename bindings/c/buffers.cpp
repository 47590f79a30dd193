// Buffers and their mappings.

#include "bindings/c/call.hpp"

using namespace vkfuse;
using namespace vkfuse::c_api;

template <>
struct c_api::TableOf<vkfuse_mapping> : Table<std::shared_ptr<Mapping>, Kind::Mapping> {};

namespace {

ByteRange range(int64_t offset, int64_t size) { return {.offset = offset, .size = optional_int(size)}; }

}  // namespace

vkfuse_status vkfuse_buffer_allocate(vkfuse_context* c, vkfuse_device device, int64_t size, bool host_visible,
                                     vkfuse_buffer* out) {
  return result(
      c, out, [&] { return Buffer::allocate(size, {.device = get(device), .host_visible = host_visible}); });
}

vkfuse_status vkfuse_buffer_size(vkfuse_context* c, vkfuse_buffer buffer, int64_t* out) {
  return result(c, out, [&] { return get(buffer).size(); });
}

vkfuse_status vkfuse_buffer_device(vkfuse_context* c, vkfuse_buffer buffer, vkfuse_device* out) {
  return result(c, out, [&] { return get(buffer).device(); });
}

vkfuse_status vkfuse_buffer_view(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, vkfuse_dtype dtype,
                                 const int64_t* shape, size_t ndim, const int64_t* strides,
                                 vkfuse_tensor* out) {
  return result(c, out, [&] {
    const Shape lengths = to_shape(shape, ndim);
    ViewOptions options{.offset = offset};
    if (strides != nullptr) options.strides.emplace(strides, strides + ndim);
    return get(buffer).view(to_dtype(dtype), lengths, options);
  });
}

vkfuse_status vkfuse_buffer_fill(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, int64_t size,
                                 const void* pattern, size_t pattern_bytes) {
  return guard(c, [&] { get(buffer).fill(bytes_of(pattern, pattern_bytes), range(offset, size)); });
}

vkfuse_status vkfuse_buffer_clear(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, int64_t size) {
  return guard(c, [&] { get(buffer).clear(range(offset, size)); });
}

vkfuse_status vkfuse_buffer_copy_from(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset,
                                      vkfuse_buffer source, int64_t source_offset, int64_t size) {
  return guard(c, [&] { get(buffer).copy_from(get(source), range(source_offset, size), offset); });
}

vkfuse_status vkfuse_buffer_write(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, const void* data,
                                  size_t bytes) {
  return guard(c, [&] { get(buffer).write(bytes_of(data, bytes), offset); });
}

vkfuse_status vkfuse_buffer_read(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, void* data,
                                 size_t bytes) {
  return guard(c, [&] { get(buffer).read(bytes_of(data, bytes), offset); });
}

vkfuse_status vkfuse_buffer_read_async(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, void* data,
                                       size_t bytes, vkfuse_event* out) {
  return result(c, out, [&] { return get(buffer).read_async(bytes_of(data, bytes), offset); });
}

vkfuse_status vkfuse_buffer_map(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, int64_t size,
                                int32_t mode, vkfuse_mapping* out) {
  return guard(c, [&] {
    vkfuse_mapping& place = at(out);
    const MapMode wanted = to_enum(mode, VKFUSE_MAP_READ, MapMode::ReadWrite, "mode");
    const auto mapping = std::make_shared<Mapping>(get(buffer).map(wanted, range(offset, size)));
    const std::span<std::byte> bytes = mapping->bytes();
    place = {.id = TableOf<vkfuse_mapping>::add(mapping), .data = bytes.data(), .bytes = bytes.size()};
  });
}

vkfuse_status vkfuse_mapping_unmap(vkfuse_context* c, vkfuse_mapping mapping) {
  return guard(c, [&] { take(mapping)->unmap(); });
}

vkfuse_status vkfuse_eval_into(vkfuse_context* c, vkfuse_tensor x, bool consume, vkfuse_buffer buffer,
                               int64_t offset, vkfuse_event* event) {
  const vkfuse_status status =
      guard(c, [&] { offer(eval_into(consume ? take(x) : get(x), get(buffer), offset), event); });
  if (consume && status != VKFUSE_OK) release(x);  // if the call failed before it came to that
  return status;
}

vkfuse_status vkfuse_buffer_free(vkfuse_buffer buffer) { return release(buffer); }
