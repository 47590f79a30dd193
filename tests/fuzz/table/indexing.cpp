// Reading and writing by position.

#include "tests/fuzz/operations.hpp"

namespace vkfuse::fuzz {
namespace {

std::int64_t some_indices(Builder& b) { return b.random.pick({1, 2, 3, 4, 5, 8, 13, 40}); }

Shape with_length(Shape shape, std::int64_t axis, std::int64_t length) {
  if (!shape.empty()) shape[axis < 0 ? shape.size() - 1 : static_cast<std::size_t>(axis)] = length;
  return shape;
}

Instruction draw_take(Builder& b, int x) {
  const Shape shape = b.random.chance(0.8) ? Shape{some_indices(b)} : Shape{2, some_indices(b)};
  if (b.random.chance(0.2)) return {.operands = {result(x), result(b.indices(shape, b.size(x)))}};
  const std::int64_t axis = b.any_axis(x);
  return {.operands = {result(x), result(b.indices(shape, b.length(x, axis)))}, .keywords = {{"axis", axis}}};
}

Instruction draw_along(Builder& b, int x) {
  const std::int64_t axis = b.any_axis(x);
  const Shape shape = with_length(b.shape(x), axis, some_indices(b));
  const int indices = b.random.chance(0.15) ? b.emit(x, {.operation = "argmax",
                                                         .operands = {result(x)},
                                                         .numbers = {axis},
                                                         .keywords = {{"keepdims", 1}}})
                                            : b.indices(shape, b.length(x, axis));
  return {.operands = {result(x), result(indices)}, .keywords = {{"axis", axis}}};
}

/// What to write to a part of `x` that has this shape.
Source new_values(Builder& b, int x, const Shape& shape) {
  if (b.random.chance(0.25)) return b.scalar_for(b.dtype(x));
  const Shape narrow = b.narrowed(shape);
  return result(b.value(narrow, b.type_like(x)));
}

Instruction draw_scatter(Builder& b, int x) {
  const std::int64_t axis = b.any_axis(x);
  const std::int64_t count = some_indices(b);
  const Shape shape = with_length(b.shape(x), axis, count);
  const int indices = b.indices(b.random.chance(0.5) ? shape : Shape{count}, b.length(x, axis));
  return {.operands = {result(x), result(indices), new_values(b, x, shape)}, .keywords = {{"axis", axis}}};
}

/// Often the new values come from the tensor itself: from the same elements, or from others.
Instruction draw_assign(Builder& b, int x) {
  const std::vector<Subscript> key = b.any_slices(x);
  const int whole = b.random.chance(0.3) ? b.apply("flip", x) : x;
  const int part = b.emit(x, {.operation = "slice", .operands = {result(whole)}, .key = key});
  b.let_go(part);
  Source values = result(b.random.chance(0.5) ? b.apply("square", part) : part);
  if (b.random.chance(0.5)) values = new_values(b, x, b.shape(values.id));
  return {.operands = {result(x), values}, .key = key};
}

Instruction draw_key(Builder& b, int x) {
  Instruction instruction{.operands = {result(x)}};
  const Shape indices = {some_indices(b)};
  const bool from_end = b.rank(x) > 1 && b.random.chance(0.2);
  if (from_end) instruction.key.emplace_back(ellipsis);
  for (std::int64_t axis = from_end ? b.rank(x) - 1 : 0; axis < b.rank(x); ++axis) {
    const std::int64_t length = b.length(x, axis);
    if (b.random.chance(0.1)) instruction.key.emplace_back(newaxis);
    if (b.random.chance(0.4)) {
      instruction.key.emplace_back(Tensor());
      instruction.operands.push_back(result(b.indices(indices, length)));
    } else if (length > 0 && b.random.chance(0.3)) {
      instruction.key.emplace_back(b.random.integer(-length, length - 1));
    } else {
      instruction.key.emplace_back(b.any_slice(length));
    }
  }
  return instruction;
}

Instruction draw_setitem(Builder& b, int x) {
  Instruction instruction = draw_key(b, x);
  Instruction reading = instruction;
  reading.operation = "getitem";
  const int part = b.emit(x, reading);
  b.let_go(part);
  instruction.operands.push_back(b.random.chance(0.5) ? result(b.apply("square", part))
                                                      : new_values(b, x, b.shape(part)));
  return instruction;
}

/// A mask over the first axis or over all, and a value for `setitem`.
Instruction draw_mask(Builder& b, int x) {
  const int mask = b.input(b.random.chance(0.5) ? b.shape(x) : Shape{b.length(x, 0)}, bool_);
  const Source value = b.random.chance(0.5) ? b.scalar_for(b.dtype(x)) : result(b.input({1}, b.dtype(x)));
  return {.operands = {result(x), result(mask), value}, .key = {Tensor()}};
}

Tensor apply_getitem(const Call& c) { return getitem(c.x(), c.key()); }

Tensor apply_setitem(const Call& c) {
  Tensor x = c.x();
  setitem(x, c.key(), c.operand(c.tensors.size() - 1));
  return x;
}

}  // namespace

void add_indexing(Operations& table) {
  table["take"] = {Family::Gather, draw_take,
                   [](const Call& c) { return take(c.x(), c.tensors[1], c.keyword("axis")); }};
  table["take_along_axis"] = {Family::Gather, draw_along,
                              [](const Call& c) { return take_along_axis(c.x(), c.tensors[1], c.axis()); }};
  table["getitem"] = {Family::Gather, draw_key, apply_getitem};

  table["assign_slice"] = {Family::Update, draw_assign, [](const Call& c) {
                             Tensor x = c.x();
                             assign_slice(x, c.slices(), c.operand(1));
                             return x;
                           }};
  table["scatter"] = {Family::Update, draw_scatter,
                      [](const Call& c) { return scatter(c.x(), c.tensors[1], c.operand(2), c.axis()); }};
  table["scatter_add"] = {Family::Update, draw_scatter, [](const Call& c) {
                            return scatter_add(c.x(), c.tensors[1], c.operand(2), c.axis());
                          }};
  table["setitem"] = {Family::Update, draw_setitem, apply_setitem};

  table["getitem_by_mask"] = {Family::Waiting, draw_mask, apply_getitem};
  table["setitem_by_mask"] = {Family::Waiting, draw_mask, apply_setitem};
}

}  // namespace vkfuse::fuzz
