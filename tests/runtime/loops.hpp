#pragma once

// Loops of different shapes, for tests of what happens as they go on. Values stay small whole numbers, so
// every device gives exactly the same.

#include <array>
#include <cstdint>
#include <ostream>

#include "tests/support/checks.hpp"

namespace vkfuse::test {

struct LoopState {
  LoopState(std::int64_t rows, const Device& device)
      : x(astype(reshape(arange(rows * 8, {.device = device}) % 7, {rows, 8}), float32)),
        shift(eye(8, {.k = 1, .device = device})),
        order((arange(rows, {.device = device}) + 3) % rows) {
    eval({x, shift, order});
  }

  Tensor x;      ///< What a turn replaces.
  Tensor shift;  ///< A matrix that moves columns.
  Tensor order;  ///< A permutation of the rows.
  random::Generator generator;
};

struct Loop {
  const char* name;
  void (*turn)(LoopState& state, std::int64_t number);
  bool sorts = false;  ///< Then its work grows as n log n.

  friend std::ostream& operator<<(std::ostream& out, const Loop& loop) { return out << loop.name; }
};

inline constexpr std::array kLoops = {
    Loop{"new scalars", [](LoopState& s, std::int64_t n) { s.x = abs(s.x - n % 5) * 1 + (n + 1) % 2; }},
    Loop{"reductions",
         [](LoopState& s, std::int64_t) {
           s.x = abs(s.x - max(s.x, {1}, {.keepdims = true})) + min(s.x, {0});
         }},
    Loop{"matmuls", [](LoopState& s, std::int64_t) { s.x = abs(matmul(s.x, s.shift) - 9); }},
    Loop{"gathers", [](LoopState& s, std::int64_t) { s.x = take(s.x, s.order, 0) + 1; }},
    Loop{"scatters", [](LoopState& s, std::int64_t) { s.x = scatter(s.x, s.order, s.x + 1, 0); }, true},
    Loop{"slice assignments",
         [](LoopState& s, std::int64_t n) { setitem(s.x, {n % 4}, getitem(s.x, {(n + 3) % 4}) + 1); }},
    Loop{"stencils", [](LoopState& s, std::int64_t) { s.x = maximum(roll(s.x, 1, {0}), s.x) + 1; }},
    Loop{"uploads",
         [](LoopState& s, std::int64_t n) {
           s.x += asarray(std::vector(8, static_cast<float>(n % 3)), s.x.device());
         }},
    Loop{"random draws",
         [](LoopState& s, std::int64_t) {
           s.x += random::integers(0, 4, s.x.shape(), {.device = s.x.device(), .generator = &s.generator});
         }},
};

/// Runs turns from `first` on, with no read, until they have recorded `operations`. Returns the next turn.
inline std::int64_t run_loop(const Loop& loop, LoopState& state, std::uint64_t operations,
                             std::int64_t first = 0) {
  const Device device = state.x.device();
  const std::uint64_t end = device.stats().ops + operations;
  while (device.stats().ops < end) loop.turn(state, first++);
  return first;
}

}  // namespace vkfuse::test
