// Whole programs on several queues. Their values cannot show a missing wait on a CPU driver, which runs
// submissions in turn, so the hazard checker is the judge.

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <random>
#include <span>
#include <vector>

#include "tests/backends/vulkan/faulty_driver.hpp"
#include "tests/support/checks.hpp"

namespace vkfuse::detail::vulkan::test {
namespace {

using Values = std::vector<std::int32_t>;

// Sizes differ, so that freed memory is joined and cut again elsewhere. The last has a block of its own.
constexpr std::array<std::int64_t, 3> kCounts = {64, 320, 20000};

// A tensor and a buffer, each of which holds one value throughout.
struct Pair {
  Pair(const Device& device, std::int64_t elements)
      : count(elements),
        tensor(asarray(all(0), device)),
        buffer(vkfuse::Buffer::allocate(4 * count, {.device = device})) {
    buffer.clear();
    const auto exchange = [this](std::span<const Tensor> arguments) {
      const Tensor before = view() + 1;
      eval({before});
      eval_into(arguments[0] + 1, buffer);
      return std::vector{before};
    };
    sequence = Sequence::record(exchange, {tensor});
  }

  [[nodiscard]] Values all(std::int32_t value) const { return Values(count, value); }
  [[nodiscard]] Tensor view() const { return buffer.view(int32, {count}); }

  void change_tensor(std::size_t kind, std::int32_t fresh) {
    if (kind == 0) tensor = tensor + 1, in_tensor += 1;
    if (kind == 1) tensor = view() + 1, in_tensor = in_buffer + 1;
    if (kind == 2) tensor = {}, tensor = asarray(all(in_tensor = fresh), buffer.device());
    if (kind == 3)
      tensor = sequence.replay({tensor})[0], in_tensor = std::exchange(in_buffer, in_tensor + 1) + 1;
    if (kind < 2) eval({tensor});
  }

  void change_buffer(std::size_t kind, std::int32_t fresh) {
    const Values values = all(fresh);
    if (kind == 0) eval_into(view() + 1, buffer), in_buffer += 1;
    if (kind == 1) eval_into(tensor + 1, buffer), in_buffer = in_tensor + 1;
    if (kind == 2) eval_into(tensor, buffer), in_buffer = in_tensor;  // a copy
    if (kind == 3) buffer.fill(in_buffer = fresh);
    if (kind == 4) buffer.write(std::as_bytes(std::span(values))), in_buffer = fresh;
    if (kind == 5) std::memcpy(buffer.map().bytes().data(), values.data(), 4 * count), in_buffer = fresh;
  }

  // Ends one read and starts the next, which later steps overlap.
  void read(bool of_buffer) {
    reading.wait();
    REQUIRE((bytes == expected));
    bytes = all(-1);
    expected = all(of_buffer ? in_buffer : in_tensor);
    const std::span target = std::as_writable_bytes(std::span(bytes));
    reading = of_buffer ? buffer.read_async(target) : read_async(tensor, target);
  }

  std::int64_t count;
  Tensor tensor;
  vkfuse::Buffer buffer;
  Sequence sequence;
  std::int32_t in_tensor = 0;
  std::int32_t in_buffer = 0;
  Event reading;
  Values bytes;
  Values expected;
};

TEST_CASE("streams on several queues wait for each other wherever they share memory", "[vulkan][strict]") {
  FaultyDriver driver;
  const Device device = driver.open_busy(4);
  const std::array streams = {vkfuse::Stream(device), vkfuse::Stream(device), vkfuse::Stream(device)};
  for (const vkfuse::Stream& stream : streams) {  // while the budget has room for their queues
    const StreamScope scope(stream);
    eval({asarray(Values(kCounts[0]), device) + 1});
  }
  REQUIRE(driver.alive["Semaphore"] == 4);
  std::array pairs = {Pair(device, kCounts[0]), Pair(device, kCounts[1]), Pair(device, kCounts[2])};

  std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same program each time
  for (std::int32_t step = 0; step < 1000; ++step) {
    CAPTURE(step);
    std::optional<StreamScope> scope;
    if (const std::size_t stream = random() % 4; stream < streams.size()) scope.emplace(streams[stream]);
    Pair& pair = pairs[random() % pairs.size()];
    const std::size_t kind = random() % 13;
    if (kind < 4) {
      pair.change_tensor(kind, 1000 * step);
    } else if (kind < 10) {
      pair.change_buffer(kind - 4, 1000 * step);
    } else if (kind < 12) {
      pair.read(kind == 10);
    } else {
      REQUIRE((pair.tensor.to_vector<std::int32_t>() == pair.all(pair.in_tensor)));
    }
  }
}

}  // namespace
}  // namespace vkfuse::detail::vulkan::test
