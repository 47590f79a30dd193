#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <latch>
#include <thread>
#include <vector>

#include "backends/vulkan/disk_cache.hpp"
#include "backends/vulkan/pipeline_cache.hpp"
#include "backends/vulkan/queues.hpp"
#include "backends/vulkan/step_cache.hpp"
#include "ir/text.hpp"
#include "tests/backends/vulkan/rig.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/traces.hpp"

namespace vkfuse::detail::vulkan::test {
namespace {

namespace fs = std::filesystem;

Step variant(int number) {
  Step step = add_step(64);
  append(step.shader.glsl, "\n// ", number);
  return step;
}

TEST_CASE("a cached kernel is found only for the same source and compiler", "[host][vulkan]") {
  const TemporaryFolder folder;
  const fs::path nested = folder.path / "not" / "there";
  DiskCache(nested, "v1").store("source", ramp(50));
  CHECK(DiskCache(nested, "v1").find("source") == ramp(50));
  CHECK_FALSE(DiskCache(nested, "v1").find("source "));
  CHECK_FALSE(DiskCache(nested, "v2").find("source"));

  DiskCache off("", "v1");
  off.store("source", ramp(50));
  CHECK_FALSE(off.find("source"));
}

TEST_CASE("any damage to a cached kernel is a miss", "[host][vulkan]") {
  const TemporaryFolder folder;
  DiskCache cache(folder.path, "v1");
  cache.store("source", ramp(8));
  const fs::path entry = folder.files().at(0);
  const std::uintmax_t size = fs::file_size(entry);
  const auto check_miss_then_repair = [&] {
    CHECK_FALSE(cache.find("source"));
    cache.store("source", ramp(8));
    CHECK(cache.find("source") == ramp(8));
  };

  for (std::uintmax_t at = 0; at < size; ++at) {
    CAPTURE(at);
    std::fstream file(entry, std::ios::in | std::ios::out | std::ios::binary);
    const int byte = file.seekg(static_cast<std::streamoff>(at)).get();
    file.seekp(static_cast<std::streamoff>(at)).put(static_cast<char>(byte ^ 1)).flush();
    check_miss_then_repair();
    fs::resize_file(entry, at);
    check_miss_then_repair();
  }
  fs::resize_file(entry, size + 4);
  check_miss_then_repair();

  const TemporaryFolder other;
  DiskCache(other.path, "v1").store("another source", ramp(9));
  fs::copy_file(other.files().at(0), entry, fs::copy_options::overwrite_existing);
  check_miss_then_repair();
}

TEST_CASE("a cache that cannot be read or written only misses", "[host][vulkan]") {
  const TemporaryFolder folder;
  DiskCache cache(folder.path, "v1");
  cache.store("source", ramp(8));
  const fs::path entry = folder.files().at(0);

  DiskCache under_a_file(entry / "cache", "v1");
  under_a_file.store("source", ramp(8));
  CHECK_FALSE(under_a_file.find("source"));

  fs::remove(entry);
  fs::create_directory(entry);
  cache.store("source", ramp(8));
  CHECK_FALSE(cache.find("source"));
  CHECK(folder.files().size() == 1);  // no draft is left behind
}

TEST_CASE("a read-only cache serves what it has and takes nothing", "[host][vulkan]") {
  const TemporaryFolder folder;
  DiskCache cache(folder.path, "v1");
  cache.store("old", ramp(8));
  fs::permissions(folder.files().at(0), fs::perms{0444});
  fs::permissions(folder.path, fs::perms{0555});
  const Fork reader([&] {
    constexpr uid_t kNobody = 65534;
    if (geteuid() == 0 && setuid(kNobody) != 0) return false;  // permissions do not bind root
    cache.store("new", ramp(9));
    return cache.find("old") == ramp(8) && !cache.find("new");
  });
  CHECK(reader.succeeded());
  fs::permissions(folder.path, fs::perms::owner_all);
  CHECK(folder.files().size() == 1);
}

TEST_CASE("a disk that fills halfway through an entry is left without it", "[host][vulkan]") {
  const TemporaryFolder folder;
  const Fork writer([&] {
    const rlimit room = {.rlim_cur = 1000, .rlim_max = 1000};
    if (std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR || setrlimit(RLIMIT_FSIZE, &room) != 0) return false;
    DiskCache cache(folder.path, "v1");
    cache.store("fits", ramp(8));
    cache.store("buffered", ramp(300));
    cache.store("written at once", ramp(100000));
    return cache.find("fits") == ramp(8) && !cache.find("buffered") && !cache.find("written at once");
  });
  CHECK(writer.succeeded());
  CHECK(folder.files().size() == 1);
}

TEST_CASE("racing processes find a whole kernel or none and keep to the cap", "[host][vulkan]") {
  const TemporaryFolder folder;
  constexpr std::uintmax_t kCapacity = 100000;  // for about a third of the kernels
  const auto race = [&] {
    DiskCache cache(folder.path, "v1", kCapacity);
    int hits = 0;
    for (std::uint32_t turn = 0; turn < 1000; ++turn) {
      const std::uint32_t kernel = turn / 2 % 100;
      const Spirv spirv = ramp(500 + (5 * kernel), kernel);
      const std::optional<Spirv> found = cache.find(cat(kernel));
      if (found && found != spirv) return false;
      hits += found ? 1 : 0;
      cache.store(cat(kernel), spirv);
    }
    return hits > 0;
  };
  const std::array racers = {Fork(race), Fork(race), Fork(race), Fork(race)};
  for (const Fork& racer : racers) CHECK(racer.succeeded());
  std::uintmax_t total = 0;
  for (const fs::path& file : folder.files()) {
    CHECK(file.extension() == ".kernel");
    total += fs::file_size(file);
  }
  // Each may add an eighth before it measures the folder again.
  CHECK(total <= kCapacity + ((racers.size() - 1) * kCapacity / 8));
}

TEST_CASE("a full cache evicts its least recently used kernels and nothing else", "[host][vulkan]") {
  const TemporaryFolder folder;
  std::ofstream(folder.path / "notes.kernel") << "the user's";
  constexpr std::uintmax_t kCapacity = 20000;
  DiskCache cache(folder.path, "v1", kCapacity);
  for (int i = 0; i < 60; ++i) {
    cache.store(cat(i), ramp(242));  // 1000 bytes
    REQUIRE(cache.find("0"));
    std::uintmax_t total = 0;
    for (const fs::path& file : folder.files()) {
      total += fs::file_size(file);
      fs::last_write_time(file,
                          fs::last_write_time(file) - std::chrono::minutes(1));  // file times are coarse
    }
    REQUIRE(total <= kCapacity + 10);
  }
  CHECK_FALSE(cache.find("1"));
  CHECK(cache.find("50"));
  CHECK(fs::exists(folder.path / "notes.kernel"));
}

TEST_CASE("a source compiles once whatever its arguments", "[vulkan]") {
  const Rig rig;
  static_cast<void>(rig.prepare({add_step(64), add_step(1000)}));
  static_cast<void>(rig.prepare({add_step(5)}));
  CHECK(rig.stats().compiles == 1);
  static_cast<void>(rig.prepare({variant(1)}));
  CHECK(rig.stats().compiles == 2);
}

TEST_CASE("pipelines are bounded in number and outlive their eviction while in use", "[vulkan]") {
  const Rig rig;
  PipelineCache cache(*rig.device, "", 2);
  const std::weak_ptr first = cache.get(variant(1).shader);
  const std::weak_ptr second = cache.get(variant(2).shader);
  CHECK(cache.get(variant(1).shader) == first.lock());
  cache.get(variant(3).shader);
  CHECK_FALSE(first.expired());
  CHECK(second.expired());

  Queues queue(*rig.device);
  const Held a = rig.allocate(256);
  queue.dispatch(0, std::array{CompiledStep{variant(1), first.lock()}}, std::array{a.get(), a.get()},
                 std::array{ScalarBits{1}});
  cache.get(variant(4).shader);
  CHECK(first.use_count() == 1);  // evicted, and held by the queued command
  queue.submit(queue.last());
  CHECK(first.use_count() == 1);  // and now by its batch
}

// Kernels go through a `StepCache` whose pipelines are left out.
struct Steps {
  std::vector<CompiledStep> of(const std::vector<Kernel>& kernels, const std::vector<Reach>& reaches = {}) {
    return cache.steps_for(kernels, reaches, [&](std::vector<Step> steps) {
      std::vector<CompiledStep> compiled;
      compiled.reserve(steps.size());
      for (Step& step : steps) compiled.push_back({std::move(step), nullptr});
      generated += steps.size();
      return compiled;
    });
  }

  DeviceLimits limits = vkfuse::test::limits_of(vkfuse::test::null_device());
  StepCache cache{limits};
  std::size_t generated = 0;
};

TEST_CASE("a kernel is generated once for its sizes and on any buffers and scalars", "[host][vulkan]") {
  const Device device = vkfuse::test::null_device();
  const auto layers = [&](std::int64_t rows) {
    Tensor x = asarray(std::vector<float>(rows * 64), {rows, 64}, device);
    const Tensor w = asarray(std::vector<float>(4096), {64, 64}, device);
    for (int layer = 0; layer < 6; ++layer) x = tanh(matmul(x, w) * 0.5F) + 0.25F;
    return vkfuse::test::plan_of(x).kernels;
  };
  Steps steps;
  const std::vector<Kernel> kernels = layers(32);
  const std::vector<CompiledStep> first = steps.of(kernels);
  REQUIRE(first.size() == 6);
  CHECK(steps.generated == 1);
  const auto sources = [](const Shader& shader) {
    std::vector<int> numbers;
    numbers.reserve(shader.scalars.size());
    for (const Shader::Patch& patch : shader.scalars) numbers.push_back(patch.source);
    return numbers;
  };
  CHECK(sources(first[0].shader) != sources(first[1].shader));
  for (std::size_t k = 0; k < first.size(); ++k) {
    CHECK(first[k].bindings.back().buffer == kernels[k].bindings.back().buffer);
    CHECK(sources(first[k].shader) == sources(generate_shader(kernels[k], steps.limits)));
  }

  CHECK(steps.of(layers(33))[0].shader.parameters != first[0].shader.parameters);
  CHECK(steps.of({kernels[0]}, std::vector(8, Reach::Words))[0].shader.glsl != first[0].shader.glsl);
  CHECK(steps.generated == 3);

  // What stays in use outlasts any number of others, and the rest goes.
  const std::vector<Kernel> unused = layers(33);
  Kernel other = kernels[0];
  for (std::size_t count = 0; count < StepCache::kCapacity + 1; ++count) {
    ++other.work;
    steps.of({other, kernels[0]});
  }
  steps.of(unused);
  CHECK(steps.generated == 3 + StepCache::kCapacity + 2);
}

TEST_CASE("two threads compile at once while a third runs", "[vulkan]") {
  const Rig rig;
  const Held a = rig.upload(ramp(64));
  const std::unique_ptr<Executable> ready = rig.prepare({add_step(64)});
  std::latch inside(3);
  std::latch done(1);
  const Intercept<&DeviceFunctions::vkCreateComputePipelines> slow(rig, [&](auto real, auto... arguments) {
    inside.count_down();
    done.wait();
    return real(arguments...);
  });
  const std::jthread one([&] { static_cast<void>(rig.prepare({variant(1)})); });
  const std::jthread two([&] { static_cast<void>(rig.prepare({variant(2)})); });
  inside.arrive_and_wait();
  rig.run(*ready, a, a, 1);
  CHECK(rig.read(a) == ramp(64, 1));
  done.count_down();
}

TEST_CASE("a second process with a warm cache compiles nothing", "[vulkan]") {
  const auto compiles_with = [](const fs::path& folder) {
    const Rig rig({.cache_dir = folder});
    const Held a = rig.upload(ramp(64));
    rig.add(a, a, 2);
    CHECK(rig.read(a) == ramp(64, 2));
    return rig.stats().compiles;
  };
  if (const auto folder = child_role()) {
    CHECK(compiles_with(*folder) == 0);
    return;
  }
  const TemporaryFolder folder;
  CHECK(compiles_with(folder.path) == 1);
  check_in_child(folder.path);
  fs::resize_file(folder.files().at(0), 100);
  CHECK(compiles_with(folder.path) == 1);
  CHECK(compiles_with(folder.path) == 0);                        // it was repaired
  CHECK(compiles_with(folder.files().at(0) / "unusable") == 1);  // and a device needs no cache
}

}  // namespace
}  // namespace vkfuse::detail::vulkan::test
