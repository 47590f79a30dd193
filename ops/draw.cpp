// Generators, and the way from their state to random words. Changing it changes every seed's values.

#include "ops/draw.hpp"

#include <array>

#include "ops/apply.hpp"

namespace vkfuse {

namespace random {

Generator::State Generator::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void Generator::set_state(const State& state) {
  const std::scoped_lock lock(mutex_);
  state_ = state;
}

Generator& default_generator() {
  static Generator generator;
  return generator;
}

void seed(std::uint64_t seed) { default_generator().set_state({.seed = seed, .draws = 0}); }

}  // namespace random

namespace detail {

struct GeneratorAccess {
  /// Counts a draw, and returns the state before it.
  static random::Generator::State advance(random::Generator& generator) {
    const std::scoped_lock lock(generator.mutex_);
    return {.seed = generator.state_.seed, .draws = generator.state_.draws++};
  }
};

namespace {

/// A permutation that takes neighbouring numbers far apart: the finalizer of SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
  return x ^ (x >> 31U);
}

}  // namespace

Draw::Draw(const char* name, Runtime& runtime, const Shape& shape, DType dtype, random::Generator* generator)
    : name_(name), wide_(name, runtime, dtype, shape) {
  positions_ = cast(name, iota(name, runtime, shape), DType::UInt32);
  const auto [seed, draws] =
      GeneratorAccess::advance(generator != nullptr ? *generator : random::default_generator());
  first_key_ = scramble(seed) + (draws * kMostWords);
}

Tensor Draw::next_word() {
  ensure(words_ < kMostWords, "a draw leaves the next one's keys alone");
  // Philox has a key of 32 bits. The other half of ours goes into its counter, beside the position.
  const std::uint64_t key = scramble(first_key_ + words_++);
  const Value& positions = Access::value(name_, positions_);
  const std::array<Argument, 3> arguments = {
      {{.value = &positions},
       {.scalar_dtype = DType::UInt32, .scalar = wrap(key, DType::UInt32)},
       {.scalar_dtype = DType::UInt32, .scalar = key >> 32U}}};
  return record(name_, *positions.runtime, Op::Philox, DType::UInt32, positions.shape, arguments);
}

}  // namespace detail
}  // namespace vkfuse
