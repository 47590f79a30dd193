// Devices, evaluation, events and streams.

#include <algorithm>
#include <chrono>
#include <cstring>

#include "bindings/c/call.hpp"

using namespace vkfuse;
using namespace vkfuse::c_api;

namespace {

std::optional<bool> optional_switch(int32_t value, const char* field) {
  if (value == 0) return std::nullopt;
  if (value != VKFUSE_ON && value != VKFUSE_OFF)
    refuse(field, " is ", value, ", not VKFUSE_ON, VKFUSE_OFF or 0");
  return value == VKFUSE_ON;
}

void describe(const DeviceInfo& info, vkfuse_device_description& place) {
  static_assert(static_cast<int>(DeviceType::Null) == VKFUSE_DEVICE_NULL);
  place.type = static_cast<int32_t>(info.type);
  write_text(place.name, {info.name});
  write_text(place.driver, {info.driver});
}

}  // namespace

DeviceOptions c_api::to_device_options(const vkfuse_device_options* options) {
  const vkfuse_device_options given = read_options(options);
  DeviceOptions converted{.fusion = optional_switch(given.fusion, "fusion"),
                          .verify = optional_switch(given.verify, "verify"),
                          .autotune = optional_switch(given.autotune, "autotune")};
  if (given.name != nullptr) converted.name = given.name;
  if (given.cache_dir != nullptr) converted.cache_dir = given.cache_dir;
  if (given.memory_budget != 0) converted.memory_budget = given.memory_budget;
  if (given.emulate != 0)
    converted.emulate = to_enum(given.emulate, VKFUSE_EMULATE_NONE, Emulate::Minimal, "emulation");
  return converted;
}

vkfuse_status vkfuse_devices(vkfuse_context* c, vkfuse_device_description* descriptions, size_t capacity,
                             size_t* count) {
  return result(c, count, [&] {
    const std::span places = span_of(descriptions, capacity);
    for (const vkfuse_device_description& place : places) sized(&place);
    const std::vector<DeviceInfo> found = devices();
    for (size_t k = 0; k < std::min(capacity, found.size()); ++k) describe(found[k], places[k]);
    return found.size();
  });
}

vkfuse_status vkfuse_default_device(vkfuse_context* c, vkfuse_device* out) {
  return result(c, out, default_device);
}

vkfuse_status vkfuse_device_open(vkfuse_context* c, const vkfuse_device_options* options,
                                 vkfuse_device* out) {
  return result(c, out, [&] { return Device::open(to_device_options(options)); });
}

vkfuse_status vkfuse_device_info(vkfuse_context* c, vkfuse_device device, vkfuse_device_description* out) {
  return guard(c, [&] { describe(get(device).info(), sized(out)); });
}

vkfuse_status vkfuse_device_supports(vkfuse_context* c, vkfuse_device device, vkfuse_dtype dtype, bool* out) {
  return result(c, out, [&] { return get(device).supports(to_dtype(dtype)); });
}

vkfuse_status vkfuse_device_stats(vkfuse_context* c, vkfuse_device device, vkfuse_stats* out) {
  static_assert(sizeof(vkfuse_stats) == offsetof(vkfuse_stats, ops) + sizeof(Stats),
                "vkfuse_stats must have the counters of Stats, in the same order");
  return guard(c, [&] {
    const Stats stats = get(device).stats();
    std::memcpy(reinterpret_cast<std::byte*>(&sized(out)) + offsetof(vkfuse_stats, ops), &stats,
                sizeof stats);
  });
}

vkfuse_status vkfuse_device_synchronize(vkfuse_context* c, vkfuse_device device) {
  return guard(c, [&] { get(device).synchronize(); });
}

vkfuse_status vkfuse_device_trim(vkfuse_context* c, vkfuse_device device) {
  return guard(c, [&] { get(device).trim(); });
}

vkfuse_status vkfuse_eval(vkfuse_context* c, const vkfuse_tensor* tensors, size_t count) {
  return guard(c, [&] { eval(get(tensors, count)); });
}

vkfuse_status vkfuse_eval_async(vkfuse_context* c, const vkfuse_tensor* tensors, size_t count,
                                vkfuse_event* out) {
  return result(c, out, [&] { return eval_async(get(tensors, count)); });
}

vkfuse_status vkfuse_read_async(vkfuse_context* c, vkfuse_tensor x, void* data, size_t bytes,
                                vkfuse_event* out) {
  return result(c, out, [&] { return read_async(get(x), bytes_of(data, bytes)); });
}

vkfuse_status vkfuse_synchronize_async(vkfuse_context* c, vkfuse_device device, vkfuse_event* out) {
  return result(c, out, [&] { return synchronize_async(get(device)); });
}

vkfuse_status vkfuse_event_ready(vkfuse_context* c, vkfuse_event event, bool* out) {
  return result(c, out, [&] { return get(event).ready(); });
}

vkfuse_status vkfuse_event_wait(vkfuse_context* c, vkfuse_event event) {
  return guard(c, [&] { get(event).wait(); });
}

vkfuse_status vkfuse_event_wait_for(vkfuse_context* c, vkfuse_event event, uint64_t nanoseconds,
                                    bool* finished) {
  const std::chrono::nanoseconds timeout(std::min<uint64_t>(nanoseconds, INT64_MAX));
  return result(c, finished, [&] { return get(event).wait_for(timeout); });
}

vkfuse_status vkfuse_stream_create(vkfuse_context* c, vkfuse_device device, vkfuse_stream* out) {
  return result(c, out, [&] { return Stream(get(device)); });
}

vkfuse_status vkfuse_stream_device(vkfuse_context* c, vkfuse_stream stream, vkfuse_device* out) {
  return result(c, out, [&] { return get(stream).device(); });
}

vkfuse_status vkfuse_stream_flush(vkfuse_context* c, vkfuse_stream stream, vkfuse_event* event) {
  return guard(c, [&] { offer(get(stream).flush(), event); });
}

vkfuse_status vkfuse_stream_synchronize(vkfuse_context* c, vkfuse_stream stream) {
  return guard(c, [&] { get(stream).synchronize(); });
}

vkfuse_status vkfuse_device_free(vkfuse_device device) { return release(device); }
vkfuse_status vkfuse_event_free(vkfuse_event event) { return release(event); }
vkfuse_status vkfuse_stream_free(vkfuse_stream stream) { return release(stream); }
