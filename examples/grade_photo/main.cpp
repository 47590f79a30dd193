// Grades a photograph with the tensor code of grade.cpp, and shows what fusion made of it.

#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <limits>
#include <string_view>
#include <vector>
#include <vkfuse/vkfuse.hpp>

#include "grade.hpp"
#include "image.hpp"

namespace {

namespace vf = vkfuse;

vf::Tensor upload(const example::Image& image, const vf::Device& device) {
  return vf::asarray(image.rgb, {image.height, image.width, 3}, device);
}

/// Grades once to compile the kernels, then prints the work of a run and the best time of three.
double measure(const char* label, const vf::Tensor& photo) {
  using Clock = std::chrono::steady_clock;
  const vf::Device device = photo.device();
  double best = std::numeric_limits<double>::infinity();
  vf::Stats before;
  for (int run = 0; run <= 3; ++run) {
    before = device.stats();
    const Clock::time_point start = Clock::now();
    const vf::Tensor graded = example::grade(photo);
    device.synchronize();
    if (run > 0)
      best = std::min(best, std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  const vf::Stats after = device.stats();
  std::printf("%-9s%" PRIu64 " operations recorded, %" PRIu64 " kernels run in %" PRIu64
              " dispatches, %.1f MB moved, %.2f ms\n",
              label, after.ops - before.ops, after.kernels - before.kernels,
              after.dispatches - before.dispatches,
              static_cast<double>(after.bytes_moved - before.bytes_moved) / 1e6, best);
  return best;
}

void run(const example::Image& image, const std::filesystem::path& output, bool explain) {
  const vf::Device device = vf::Device::open({.fusion = true});
  std::printf("device   %s, %s\n", device.info().name.c_str(), device.info().driver.c_str());

  const vf::Tensor photo = upload(image, device);
  const vf::Tensor graded = example::grade(photo);
  if (explain) std::printf("\n%s\n", vf::explain({graded}).c_str());
  example::write_png({image.height, image.width, graded.to_vector<std::uint8_t>()}, output);
  std::printf("wrote    %s, %" PRId64 " x %" PRId64 "\n", output.c_str(), image.width, image.height);

  const double fused = measure("fused", photo);
  const double unfused = measure("unfused", upload(image, vf::Device::open({.fusion = false})));
  std::printf("speed-up %.1fx\n", unfused / fused);
}

}  // namespace

int main(int argc, char** argv) try {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // a large photo takes a while
  std::vector<std::string_view> paths(argv + 1, argv + argc);
  const bool explain = std::erase(paths, "--explain") > 0;
  if (!paths.empty() && (paths.size() != 2 || !(paths[1].ends_with(".png") || paths[1].ends_with(".PNG")))) {
    std::fputs(
        "usage: grade_photo [--explain] [PHOTO OUT.png]\n"
        "Grades a PNG or JPEG. With no files, it grades a picture of its own into graded.png.\n"
        "--explain prints the plan.\n",
        stderr);
    return 2;
  }
  if (paths.empty()) {
    run(example::make_landscape(1280, 1920), "graded.png", explain);
  } else {
    run(example::read_image(paths[0]), paths[1], explain);
  }
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "grade_photo: %s\n", error.what());
  return EXIT_FAILURE;
}
