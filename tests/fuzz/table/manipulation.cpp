// Views and joins.

#include <algorithm>
#include <numeric>

#include "tests/fuzz/operations.hpp"

namespace vkfuse::fuzz {
namespace {

Instruction with_axes(Builder& b, int x) { return {.operands = {result(x)}, .numbers = b.any_axes(x)}; }

Instruction draw_broadcast(Builder& b, int x) {
  Shape wider;
  if (b.shape(x).size() < max_rank && b.random.chance(0.6)) wider.push_back(b.random.integer(2, 5));
  for (const std::int64_t length : b.shape(x)) wider.push_back(length == 1 ? b.random.integer(1, 8) : length);
  return {.operands = {result(x)}, .shape = wider};
}

Instruction draw_reshape(Builder& b, int x) {
  Shape shape;
  std::int64_t count = b.size(x);
  for (std::int64_t more = b.random.integer(0, 3); more > 0; --more) {
    const std::int64_t length =
        std::gcd(count, b.random.pick<std::int64_t>({2, 3, 4, 6, 8, 20, 21, 48, 527}));
    shape.push_back(length);
    count /= length;
  }
  shape.push_back(count);
  return {.operands = {result(x)}, .shape = shape};
}

Instruction draw_squeeze(Builder& b, int x) {
  const Shape shape = b.shape(x);
  return {.operands = {result(x)}, .numbers = {std::ranges::find(shape, 1) - shape.begin()}};
}

/// Numbers from `choices`, `each` for every axis.
Numbers per_axis(Builder& b, int x, std::size_t each, std::initializer_list<std::int64_t> choices) {
  Numbers numbers(each * b.shape(x).size());
  for (std::int64_t& number : numbers) number = b.random.pick(choices);
  return numbers;
}

Instruction draw_parts(Builder& b, int x, bool stacks) {
  const std::int64_t axis =
      b.random.integer(0, stacks ? b.rank(x) : std::max<std::int64_t>(b.rank(x) - 1, 0));
  Instruction instruction{.operands = {result(x)}, .keywords = {{"axis", axis}}};
  for (std::int64_t more = b.random.pick({1, 1, 1, 2, 4}); more > 0; --more) {
    Shape part = b.shape(x);
    if (!stacks && !part.empty()) part[static_cast<std::size_t>(axis)] = b.random.pick({0, 1, 2, 3, 4, 8});
    const int other = b.random.chance(0.4) ? b.apply("square", x) : b.input(part, b.type_like(x));
    std::vector<Source>& parts = instruction.operands;
    parts.insert(b.random.chance(0.5) ? parts.begin() : parts.end(), result(other));
  }
  if (!stacks && b.random.chance(0.1)) instruction.keywords.clear();
  return instruction;
}

Instruction with_diagonal(Builder& b, int x) {
  return {.operands = {result(x)}, .keywords = {{"k", b.random.integer(-3, 3)}}};
}

Instruction with_vector(Builder& b, int x) {
  const Shape line = {b.random.chance(0.5) ? b.length(x, -1) : b.random.integer(1, 9)};
  return {.operands = {result(x), result(b.input(line, b.type_like(x)))},
          .keywords = {{"n", b.flag()}, {"ij", b.flag()}}};
}

void add_views(Operations& table) {
  constexpr Family kFamily = Family::View;
  table["broadcast_to"] = {kFamily, draw_broadcast,
                           [](const Call& c) { return broadcast_to(c.x(), c.is.shape); }};
  table["broadcast_arrays"] = {kFamily, with_vector,
                               [](const Call& c) { return c.output(broadcast_arrays(c.tensors)); }};
  table["meshgrid"] = {
      kFamily, with_vector, [](const Call& c) {
        return c.output(meshgrid(c.tensors, {c.flag("ij") ? GridIndexing::IJ : GridIndexing::XY}));
      }};
  table["reshape"] = {kFamily, draw_reshape, [](const Call& c) { return reshape(c.x(), c.is.shape); }};
  table["permute_dims"] = {kFamily,
                           [](Builder& b, int x) -> Instruction {
                             return {.operands = {result(x)}, .numbers = b.shuffled_axes(x)};
                           },
                           [](const Call& c) { return permute_dims(c.x(), c.is.numbers); }};
  table["moveaxis"] = {kFamily,
                       [](Builder& b, int x) -> Instruction {
                         return {.operands = {result(x)}, .numbers = {b.any_axis(x), b.any_axis(x)}};
                       },
                       [](const Call& c) { return moveaxis(c.x(), {c.is.numbers[0]}, {c.is.numbers[1]}); }};
  table["matrix_transpose"] = {kFamily, just_x, [](const Call& c) { return matrix_transpose(c.x()); }};
  const auto with_axis = [](Builder& b, int x) -> Instruction {
    return {.operands = {result(x)}, .keywords = {{"axis", b.any_axis(x)}, {"n", b.random.integer(1, 4)}}};
  };
  table["expand_dims"] = {kFamily, with_axis, [](const Call& c) { return expand_dims(c.x(), c.axis()); }};
  table["unstack"] = {kFamily, with_axis, [](const Call& c) { return c.output(unstack(c.x(), c.axis())); }};
  table["squeeze"] = {kFamily, draw_squeeze, [](const Call& c) { return squeeze(c.x(), c.is.numbers); }};
  table["flip"] = {kFamily, with_axes, [](const Call& c) { return flip(c.x(), c.is.numbers); }};
  table["slice"] = {
      kFamily,
      [](Builder& b, int x) -> Instruction { return {.operands = {result(x)}, .key = b.any_slices(x)}; },
      [](const Call& c) { return slice(c.x(), c.slices()); }};
  table["tile"] = {kFamily,
                   [](Builder& b, int x) -> Instruction {
                     return {.operands = {result(x)}, .numbers = per_axis(b, x, 1, {1, 1, 2, 3})};
                   },
                   [](const Call& c) { return tile(c.x(), Shape(c.is.numbers)); }};
  table["repeat"] = {kFamily, with_axis,
                     [](const Call& c) { return repeat(c.x(), c.is.keywords.at("n"), c.axis()); }};
}

void add_joins(Operations& table) {
  constexpr Family kFamily = Family::Join;
  table["pad"] = {kFamily,
                  [](Builder& b, int x) -> Instruction {
                    return {.operands = {result(x), b.scalar_for(b.dtype(x))},
                            .numbers = per_axis(b, x, 2, {0, 0, 0, 1, 1, 2, 4})};
                  },
                  [](const Call& c) {
                    const Numbers& n = c.is.numbers;
                    std::vector<PadWidth> widths;
                    for (std::size_t k = 0; k < n.size(); k += 2) widths.emplace_back(n[k], n[k + 1]);
                    return pad(c.x(), widths, {.constant_values = c.scalar(1)});
                  }};
  table["concat"] = {kFamily, [](Builder& b, int x) { return draw_parts(b, x, false); },
                     [](const Call& c) { return concat(c.tensors, c.keyword("axis")); }};
  table["stack"] = {kFamily, [](Builder& b, int x) { return draw_parts(b, x, true); },
                    [](const Call& c) { return stack(c.tensors, c.axis()); }};
  table["roll"] = {kFamily,
                   [](Builder& b, int x) -> Instruction {
                     return {.operands = {result(x)},
                             .numbers = b.any_axes(x),
                             .keywords = {{"shift", b.random.integer(-9, 9)}}};
                   },
                   [](const Call& c) {
                     const std::int64_t shift = c.is.keywords.at("shift");
                     return c.is.numbers.empty() ? roll(c.x(), shift) : roll(c.x(), shift, c.is.numbers);
                   }};
  table["tril"] = {kFamily, with_diagonal,
                   [](const Call& c) { return tril(c.x(), {c.is.keywords.at("k")}); }};
  table["triu"] = {kFamily, with_diagonal,
                   [](const Call& c) { return triu(c.x(), {c.is.keywords.at("k")}); }};
  table["diff"] = {
      kFamily,
      [](Builder& b, int x) -> Instruction {
        return {
            .operands = {result(x)},
            .keywords = {{"axis", b.any_axis(x)}, {"n", b.random.pick({1, 1, 2})}, {"prepend", b.flag(0.2)}}};
      },
      [](const Call& c) {
        const auto before = c.flag("prepend") ? std::optional(c.x()) : std::nullopt;
        return diff(c.x(), {.axis = c.axis(), .n = c.is.keywords.at("n"), .prepend = before});
      }};
}

}  // namespace

void add_manipulation(Operations& table) {
  add_views(table);
  add_joins(table);
}

}  // namespace vkfuse::fuzz
