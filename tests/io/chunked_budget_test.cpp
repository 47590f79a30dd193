// How the chunked runner sizes its chunks.

#include "tests/io/chunks.hpp"

namespace vkfuse::test {
namespace {

/// A function that notes the size of each chunk, and makes `copies` numbered rows of each element.
ChunkFunction widening(std::int64_t copies, std::vector<std::int64_t>& sizes) {
  return [copies, &sizes](const Chunk& chunk) -> Tensors {
    sizes.push_back(chunk.samples);
    const Tensor& x = chunk.inputs[0];
    return {reshape(reshape(x, {-1, 1}) * copies + arange(copies, {.device = x.device()}), {-1})};
  };
}

TEST_CASE("chunks fill the budget, results included, and share one plan", "[io][chunked]") {
  const Device device = Device::open({});
  const std::int64_t copies = GENERATE(1, 16);
  const std::int64_t samples = (2 << 20) / copies + 5;
  std::vector<std::int64_t> sizes;
  std::vector<std::uint64_t> misses;
  const auto note = [&](const Progress&) { misses.push_back(device.stats().plan_misses); };
  ChunkedRunner runner(widening(copies, sizes), {Join::Concat},
                       {.device = device, .budget = 1 * kMiB, .on_progress = note});
  CHECK((ints(runner.run({HostArray(counting(samples), {samples})})[0]) == counting(samples * copies)));

  CAPTURE(sizes, misses);
  CHECK(device.stats().peak_bytes <= 1 * kMiB);
  CHECK(device.stats().peak_bytes > 400 * kKiB);
  CHECK(device.stats().live_bytes == 0);
  CHECK(std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0}) == samples);
  REQUIRE(sizes.size() > 12);
  CHECK(std::ranges::count(sizes, sizes[4]) >= std::ssize(sizes) - 5);
  CHECK(misses[misses.size() - 2] == misses[4]);
}

TEST_CASE("intermediates count, even below an older peak, and earlier tensors do not", "[io][chunked]") {
  const Device device = Device::open({});
  static_cast<void>(asarray(std::vector<float>(4 << 20), device));
  const Tensor pending = arange(1 << 19, {.device = device}) * 2;
  std::uint64_t most = 0;
  const auto function = [&](const Chunk& chunk) -> Tensors {
    const Tensor wide = broadcast_to(chunk.inputs[0], {64, chunk.samples}) + 1;
    eval({wide});
    most = std::max(most, device.stats().live_bytes - (2 * kMiB));
    return {max(wide)};
  };
  ChunkedRunner runner(function, {Join::Max}, {.device = device, .budget = 1 * kMiB});
  CHECK(ints(runner.run({HostArray(counting(20000), {20000})})[0])[0] == 20000);
  CHECK(most <= 1 * kMiB);
  CHECK(most > 400 * kKiB);
}

TEST_CASE("chunks shrink when the device runs out of memory", "[io][chunked]") {
  const Device device = Device::open({.memory_budget = 2 * kMiB});
  const Tensor ballast = asarray(std::vector<float>(1 << 18), device);
  std::vector<std::int64_t> sizes;
  ChunkedRunner runner(widening(16, sizes), {Join::Concat}, {.device = device});
  CHECK((ints(runner.run({HostArray(counting(100000), {100000})})[0]) == counting(1600000)));
  CAPTURE(sizes);
  CHECK(std::ranges::max(sizes) > 8192);
  // Twice 8,192 cannot fit. How much does depends on the blocks that the device holds.
  CHECK(sizes[sizes.size() - 2] <= 8192);
  CHECK(sizes[sizes.size() - 2] >= 2048);
}

TEST_CASE("and when a tensor would be over its largest", "[host][io][chunked]") {
  const auto function = [](const Chunk& chunk) -> Tensors {
    static_cast<void>(broadcast_to(chunk.inputs[0], {1 << 24, chunk.samples}));
    return chunk.inputs;
  };
  ChunkedRunner runner(function, {Join::Concat}, {.device = reference_device()});
  CHECK(ints(runner.run({HostArray(counting(1000), {1000})})[0]) == counting(1000));
}

TEST_CASE("and when later samples need more than the first", "[io][chunked]") {
  const Device device = Device::open({});
  std::vector<std::int64_t> sizes;
  const auto function = [&](const Chunk& chunk) {
    return widening(chunk.first < 20000 ? 1 : 16, sizes)(chunk);
  };
  ChunkedRunner runner(function, {Join::Concat}, {.device = device, .budget = 64 * kKiB});
  runner.run({HostArray(counting(40000), {40000})});
  CAPTURE(sizes);
  CHECK(std::ranges::max(sizes) == 4096);
  CHECK(sizes[sizes.size() - 2] == 512);
}

TEST_CASE("the next chunk is uploaded before this one is waited for, if there is room", "[io][chunked]") {
  const Device device = Device::open({});
  const std::uint64_t chunks_held = GENERATE(1, 2);
  std::vector<std::uint64_t> live;
  const auto note = [&](const Progress&) { live.push_back(device.stats().live_bytes); };
  ChunkedRunner runner([](const Chunk& chunk) { return Tensors{max(chunk.inputs[0])}; }, {Join::Max},
                       {.device = device, .budget = (chunks_held * 4 + 1) * kKiB, .on_progress = note});
  CHECK(ints(runner.run({HostArray(counting(5 * 1024), {5, 1024})})[0])[0] == (5 * 1024) - 1);
  // When a chunk is reported its own memory is free, so what is live belongs to the next.
  const std::uint64_t next = (chunks_held - 1) * 4 * kKiB;
  CHECK(live == std::vector<std::uint64_t>{0, next, next, next, 0});
  CHECK(device.stats().peak_bytes <= (chunks_held * 4 + 1) * kKiB);
}

TEST_CASE("a sample that cannot fit is an error", "[io][chunked]") {
  const HostArray data(counting(1 << 18), {4, 1 << 16});
  std::vector<std::int64_t> sizes;
  const auto run = [&](const ChunkOptions& options) {
    return ChunkedRunner(widening(16, sizes), {Join::Concat}, options).run({data});
  };
  CHECK_FAILS(run({.budget = 1000}), OutOfMemory, "one sample takes 262144 bytes, but the budget is 1000");
  CHECK_FAILS(run({.budget = 300000, .chunk_samples = 2}), OutOfMemory, "a chunk of 2 samples takes 524288");
  CHECK(sizes.empty());
  CHECK_FAILS(run({.budget = 1 * kMiB}), OutOfMemory, "with the function's intermediates and results");
  CHECK_FAILS(run({.device = Device::open({.memory_budget = 1 * kMiB})}), OutOfMemory, "raise memory_budget");
  CHECK(sizes == std::vector<std::int64_t>{1, 1});
}

}  // namespace
}  // namespace vkfuse::test
