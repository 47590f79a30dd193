// Tone-maps a renderer's own buffers, on the renderer's own device, for a thousand frames. The two take turns
// through timeline semaphores, and no pixel crosses to the host on the way.

#include <bit>
#include <cmath>
#include <cstdint>
#include <exception>
#include <iostream>
#include <span>
#include <vector>
#include <vkfuse/vkfuse.hpp>
#include <vkfuse/vulkan.hpp>

#include "renderer.hpp"

namespace vf = vkfuse;

namespace {

constexpr std::int64_t kWidth = 320;
constexpr std::int64_t kHeight = 180;
constexpr std::int64_t kValues = kWidth * kHeight * 4;
constexpr std::uint64_t kFrames = 1000;
constexpr std::uint64_t kFramesInFlight = 3;
constexpr double kGamma = 1 / 2.2;

float brightness_of(std::uint64_t frame) { return 0.1F + (0.3F * static_cast<float>(frame % 7)); }
double exposure_of(std::uint64_t frame) { return std::exp2(3 * std::sin(static_cast<double>(frame) / 50)); }

vf::Device adopt(tone_map::Renderer& renderer) {
  const vf::vulkan::Features wanted = vf::vulkan::wanted_features(
      renderer.get_instance_proc_addr, renderer.instance, renderer.physical_device);
  renderer.create_device(wanted.core, wanted.vulkan12, wanted.extensions);
  return vf::vulkan::adopt({.get_instance_proc_addr = renderer.get_instance_proc_addr,
                            .instance = renderer.instance,
                            .physical_device = renderer.physical_device,
                            .device = renderer.device,
                            .create_info = &renderer.create_info,
                            .queue_family = renderer.queue_family,
                            .queues = {renderer.queue},
                            .lock_queue = [&](VkQueue) { renderer.queue_mutex.lock(); },
                            .unlock_queue = [&](VkQueue) { renderer.queue_mutex.unlock(); }});
}

// Reinhard's curve and a display's gamma, from floats to bytes: one kernel.
vf::Sequence record_tone_mapping(const vf::Buffer& scene, const vf::Buffer& screen) {
  const auto tone_mapping = [&](std::span<const vf::Tensor> exposure) {
    vf::Tensor light = scene.view(vf::float32, {kHeight, kWidth, 4}) * exposure[0];
    light = vf::pow(light / (1 + light), kGamma);
    light = vf::astype(vf::round(255 * light), vf::uint8);
    vf::eval_into(std::move(light), screen);
    return std::vector<vf::Tensor>{};
  };
  return vf::Sequence::record(tone_mapping, {1.0}, {.device = scene.device()});
}

bool run() {
  tone_map::Renderer renderer;
  const vf::Device device = adopt(renderer);
  const tone_map::HostBuffer scene = renderer.make_buffer(kValues * sizeof(float));
  const tone_map::HostBuffer screen = renderer.make_buffer(kValues);
  const tone_map::HostBuffer last_pixels = renderer.make_buffer(kFrames * 4);
  VkSemaphore drawn = renderer.make_timeline();
  VkSemaphore mapped = renderer.make_timeline();
  VkSemaphore shown = renderer.make_timeline();
  const vf::Sequence tone_mapping =
      record_tone_mapping(vf::vulkan::wrap(device, {scene.handle, 0, scene.size}),
                          vf::vulkan::wrap(device, {screen.handle, 0, screen.size}));

  const vf::Stats before = device.stats();
  for (std::uint64_t frame = 1; frame <= kFrames; ++frame) {
    if (frame > kFramesInFlight) renderer.wait({shown, frame - kFramesInFlight});
    renderer.fill({shown, frame - 1}, scene, std::bit_cast<std::uint32_t>(brightness_of(frame)),
                  {drawn, frame});

    vf::vulkan::wait(device, drawn, frame);
    tone_mapping.replay({exposure_of(frame)});
    vf::vulkan::signal(device, mapped, frame);

    renderer.copy({mapped, frame}, screen.handle, last_pixels.handle, {kValues - 4, (frame - 1) * 4, 4},
                  {shown, frame});
  }
  renderer.wait({shown, kFrames});
  const vf::Stats after = device.stats();

  int wrong = 0;
  for (std::uint64_t frame = 1; frame <= kFrames; ++frame) {
    const double light = brightness_of(frame) * exposure_of(frame);
    const double shade = static_cast<const std::uint8_t*>(last_pixels.data)[(frame * 4) - 1];
    wrong += static_cast<int>(std::abs(shade - (255 * std::pow(light / (1 + light), kGamma))) > 0.501);
  }
  const auto growth = [&](std::uint64_t vf::Stats::* counter) { return after.*counter - before.*counter; };
  const std::uint64_t copied = growth(&vf::Stats::uploaded_bytes) + growth(&vf::Stats::downloaded_bytes) +
                               growth(&vf::Stats::copied_bytes);
  std::cout << kFrames << " frames on " << device.info().name << ": " << wrong << " wrong, "
            << growth(&vf::Stats::kernels) << " kernels, " << copied << " bytes copied, "
            << growth(&vf::Stats::compiles) << " compiles, " << growth(&vf::Stats::device_allocations)
            << " device allocations\n";
  return wrong == 0 && copied + growth(&vf::Stats::compiles) + growth(&vf::Stats::device_allocations) == 0;
}

}  // namespace

int main() {
  try {
    return run() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "tone_map: " << error.what() << '\n';
    return 1;
  }
}
