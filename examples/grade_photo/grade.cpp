// Ordinary tensor code, as it would be written for NumPy. Nothing here runs: each call is recorded, and
// vkfuse turns the lot into a few kernels when the result is read.

#include "grade.hpp"

#include <cstdint>

namespace example {
namespace {

namespace vf = vkfuse;
using vf::Tensor;

// Exposure acts on light, not on the stored values. A gamma of two is close enough to sRGB's curve.
Tensor to_light(const Tensor& encoded) { return vf::square(encoded); }
Tensor to_encoded(const Tensor& light) { return vf::sqrt(light); }

/// The factor that takes the mean log luminance part of the way to mid grey, so that night stays night.
Tensor exposure(const Tensor& light) {
  const Tensor weights = vf::asarray({0.2126f, 0.7152f, 0.0722f}, light.device());
  const Tensor luminance = vf::sum(light * weights, {2});
  const Tensor average = vf::exp(vf::mean(vf::log(luminance + 0.005f)));
  return vf::clip(vf::pow(0.2f / average, 0.6f), 0.7f, 3.0f);
}

/// Pushes each pixel away from the mean of its four neighbours. At an edge, a pixel is its own neighbour.
Tensor sharpen(const Tensor& x, float amount) {
  const vf::Slice all{};
  const vf::Slice first{.stop = 1};
  const vf::Slice last{.start = -1};
  const vf::Slice but_first{.start = 1};
  const vf::Slice but_last{.stop = -1};
  const Tensor above = vf::concat({vf::slice(x, {first}), vf::slice(x, {but_last})}, 0);
  const Tensor below = vf::concat({vf::slice(x, {but_first}), vf::slice(x, {last})}, 0);
  const Tensor left = vf::concat({vf::slice(x, {all, first}), vf::slice(x, {all, but_last})}, 1);
  const Tensor right = vf::concat({vf::slice(x, {all, but_first}), vf::slice(x, {all, last})}, 1);
  const Tensor blurred = 0.25f * (above + below + left + right);
  return vf::clip(x + amount * (x - blurred), 0.0f, 1.0f);
}

/// Multiplies the shadows by `gain` and rolls the highlights off, so that white stays white.
Tensor expose(const Tensor& light, const Tensor& gain) {
  return gain * light / (1.0f + (gain - 1.0f) * light);
}

/// Blends in an S-shaped curve, which deepens the colours as well.
Tensor add_contrast(const Tensor& x, float amount) {
  const Tensor curved = x * x * (3.0f - 2.0f * x);
  return x + amount * (curved - x);
}

/// A factor for each pixel: one in the middle, falling to `1 - amount` in the corners.
Tensor vignette(const Tensor& image, float amount) {
  const auto positions = [&](std::int64_t count) {
    const auto pixels = static_cast<float>(count);
    return vf::arange(1.0f - pixels, pixels, 2.0f, {.device = image.device()}) / pixels;
  };
  const Tensor y = vf::reshape(positions(image.shape()[0]), {-1, 1, 1});
  const Tensor x = vf::reshape(positions(image.shape()[1]), {1, -1, 1});
  return 1.0f - amount * vf::square(0.5f * (x * x + y * y));
}

}  // namespace

Tensor grade(const Tensor& photo) {
  const Tensor encoded = photo * (1.0f / 255.0f);
  const Tensor gain = exposure(to_light(encoded));
  const Tensor light = expose(to_light(sharpen(encoded, 0.6f)), gain);
  const Tensor graded = add_contrast(to_encoded(light), 0.35f) * vignette(photo, 0.3f);
  return vf::astype(vf::round(graded * 255.0f), vf::uint8);
}

}  // namespace example
