// Threads take tensors from a common shelf, compute with them, and put the results back still pending. Beside
// each tensor lies what it must hold, computed on the host.

#include <array>
#include <atomic>
#include <mutex>
#include <thread>

#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

constexpr int kThreads = 16;
constexpr std::uint32_t kLength = 16;
constexpr std::uint64_t kKnownDraws = 8;

using Values = std::vector<std::uint32_t>;

struct Item {
  Tensor tensor;
  Values expected;
  bool faulty = false;  ///< It depends on an index that is out of range.
};

class Shelf {
 public:
  explicit Shelf(const Device& device) : device_(device) {
    Random random(0);
    for (Place& place : places_) place.item = fresh(random);
    for (std::uint64_t seed = 0; seed < kKnownDraws; ++seed) {
      draws_.push_back(draw(seed, reference_device()).to_vector<std::uint32_t>());
    }
  }

  /// One thread's turn. The second operand is replaced if it is faulty, or faults would spread to all.
  void turn(Random& random) {
    const Item a = pick(random);
    Item b = pick(random);
    if (b.faulty || random.chance(0.1)) check(b);
    if (b.faulty) b = fresh(random);
    put(random, combine(random.chance(0.02) ? b : a, b, random));
  }

  void check_all() {
    for (const Place& place : places_) check(place.item);
  }

  std::atomic<int> right = 0;
  std::atomic<int> refused = 0;
  std::atomic<int> wrong = 0;
  std::atomic<std::uint64_t> shared_draws = 0;
  random::Generator generator;

 private:
  struct Place {
    std::mutex mutex;
    Item item;
  };

  static Tensor draw(std::uint64_t seed, const Device& device) {
    random::Generator own(seed);
    return random::integers(0, kLength, {kLength}, {.dtype = uint32, .device = device, .generator = &own});
  }

  Item fresh(Random& random) const {
    Values values(kLength);
    for (std::uint32_t& value : values) value = static_cast<std::uint32_t>(random.bits());
    return {asarray(values, device_), values};
  }

  Item pick(Random& random) {
    Place& place = places_.at(random.index(places_.size()));
    const std::scoped_lock lock(place.mutex);
    return place.item;
  }

  void put(Random& random, Item item) {
    Place& place = places_.at(random.index(places_.size()));
    const std::scoped_lock lock(place.mutex);
    std::swap(place.item, item);
  }

  Item combine(const Item& a, const Item& b, Random& random) {
    Item c = a;
    const auto expect = [&](const auto& rule) {
      for (std::uint32_t i = 0; i < kLength; ++i) c.expected[i] = rule(a.expected[i], b.expected[i], i);
    };
    const auto k = static_cast<std::uint32_t>(random.integer(1, 1000));
    switch (random.index(5)) {
      case 0:
        c.tensor = (a.tensor * 3 + k) ^ flip(b.tensor);
        expect([&](auto x, auto, auto i) { return (x * 3 + k) ^ b.expected[kLength - 1 - i]; });
        break;
      case 1:
        c.tensor += sum(b.tensor >> 1) + k;
        expect([&](auto x, auto, auto) {
          for (const std::uint32_t y : b.expected) x += y >> 1U;
          return x + k;
        });
        break;
      case 2:
        assign_slice(c.tensor, {{4, 8}}, slice(b.tensor, {{0, 4}}) + k);
        expect([&](auto x, auto, auto i) { return i >= 4 && i < 8 ? b.expected[i - 4] + k : x; });
        break;
      case 3: {
        const std::uint32_t beyond = random.chance(0.02) ? kLength : 0;
        c.tensor += take(b.tensor, draw(k % kKnownDraws, device_) + beyond);
        c.faulty |= beyond != 0;
        expect([&](auto x, auto, auto i) { return x + b.expected[draws_[k % kKnownDraws][i]]; });
        break;
      }
      default:
        // Which draw this thread gets is not known, but it is within its bounds.
        c.tensor = where(random::integers(5, 9, {kLength}, {.device = device_, .generator = &generator}) > 4,
                         a.tensor - b.tensor + k, 0);
        ++shared_draws;
        expect([&](auto x, auto y, auto) { return x - y + k; });
    }
    return c;
  }

  void check(const Item& item) {
    try {
      ++(item.tensor.to_vector<std::uint32_t>() == item.expected && !item.faulty ? right : wrong);
    } catch (const Error& error) {
      ++(error.code() == ErrorCode::OutOfRange && item.faulty ? refused : wrong);
    }
  }

  Device device_;
  std::array<Place, 2 * kThreads> places_;
  std::vector<Values> draws_;
};

void pass_tensors_around(const Device& device, std::uint64_t operations) {
  {
    Shelf shelf(device);
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (int number = 1; number <= kThreads; ++number) {
      threads.emplace_back([&, number] {
        Random random(number);
        while (device.stats().ops < operations) {
          for (int turn = 0; turn < 10; ++turn) shelf.turn(random);
        }
      });
    }
    threads.clear();
    shelf.check_all();
    CHECK(shelf.wrong == 0);
    CHECK(shelf.right > static_cast<int>(operations / 500));
    CHECK((shelf.refused > 0 || operations < 100'000));
    CHECK(shelf.generator.state().draws == shelf.shared_draws);
  }
  CHECK(device.stats().live_bytes == 0);
  CHECK(device.stats().peak_bytes < 1 << 20);
}

TEST_CASE("16 threads pass tensors around for a million operations", "[host][runtime][threads]") {
  pass_tensors_around(Device::open({.name = "reference"}), 1'000'000);
}

// Another thread may cut a stream anywhere, so a fused run spends most of its time compiling.
TEST_CASE("16 threads pass tensors around on the device", "[runtime][threads]") {
  pass_tensors_around(Device::open({.fusion = false}), 20'000);
  pass_tensors_around(Device::open({.fusion = true}), 3'000);
}

TEST_CASE("16 threads pass tensors around for a million unfused operations", "[.][long][runtime][threads]") {
  pass_tensors_around(Device::open({.fusion = false}), 1'000'000);
}

TEST_CASE("16 threads pass tensors around for a million fused operations", "[.][long][runtime][threads]") {
  pass_tensors_around(Device::open({.fusion = true}), 1'000'000);
}

}  // namespace
}  // namespace vkfuse::test
