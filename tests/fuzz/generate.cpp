#include "tests/fuzz/generate.hpp"

#include <iterator>

#include "tests/fuzz/operations.hpp"
#include "tests/fuzz/patterns.hpp"

namespace vkfuse::fuzz {
namespace {

/// Every seed of the first few has a pattern, so that a quick run meets them all; after that, one in this
/// many.
constexpr std::uint64_t kPatternPeriod = 12;
constexpr int kAttempts = 100;

int fresh(Builder& b) {
  const Shape shape = b.any_shape();
  return b.input(shape, b.any_type());
}

/// If an operation makes a value from nothing, `x` goes on with it.
int joined(Builder& b, Family family, int x, int made) {
  return family == Family::Creation && b.random.chance(0.7) ? combine(b, made, x) : made;
}

int step(Builder& b, int x) {
  if (b.size(x) == 0 && b.random.chance(0.5)) x = fresh(b);
  if (b.random.chance(0.15)) x = b.any_value();
  if (b.random.chance(0.05)) b.observe(b.random.pick({kEval, kRead}), b.any_value());
  const std::int64_t share = b.random.integer(0, 99);
  if (share < 12) return b.apply(b.random.pick({"add", "subtract", "multiply"}), x);
  if (share < 20) return b.apply("astype", x);
  if (share < 42) return b.apply(Family::Elementwise, x);
  if (share < 68) return b.apply(Family::View, x);
  using enum Family;
  const Family family =
      b.random.pick({Creation, Join, Join, Join, Reduction, Reduction, Reduction, Product, Gather, Gather,
                     Update, Update, b.random.pick({Network, Ordering, Waiting, Product})});
  return joined(b, family, x, b.apply(family, x));
}

int feature(Builder& b, std::uint64_t seed, int x) {
  if (seed % kPatternPeriod == 0) return patterns()[seed / kPatternPeriod % patterns().size()](b, x);
  const std::uint64_t turn = seed - (seed / kPatternPeriod);
  const auto& [name, operation] =
      *std::next(operations().begin(), static_cast<std::ptrdiff_t>(turn % operations().size()));
  for (int left = kAttempts; left > 0; --left, x = fresh(b)) {
    if (const std::optional<int> made = b.attempt(name, x)) return joined(b, operation.family, x, *made);
  }
  return x;
}

}  // namespace

Program generate(std::uint64_t seed, const std::vector<DType>& types) {
  Builder b(seed, types);
  int x = fresh(b);
  // Alone, so that no later step can make them dead.
  if (seed < patterns().size()) {
    patterns()[seed](b, x);
    return b.finish();
  }
  const std::int64_t steps = b.random.pick({1, 2, 2, 2, 3, 3, 4, 6});
  const std::int64_t feature_at = b.random.integer(0, steps);
  for (std::int64_t i = 0; i <= steps; ++i) {
    if (i == feature_at) {
      x = feature(b, seed, x);
    } else if (b.size(x) < 50'000) {
      x = step(b, x);
    }
  }
  return b.finish();
}

}  // namespace vkfuse::fuzz
