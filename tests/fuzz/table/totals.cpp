// Reductions, running totals, products of matrices, and the layers that are made of them.

#include "tests/fuzz/operations.hpp"
#include "tests/support/functions.hpp"

namespace vkfuse::fuzz {
namespace {

Instruction draw_reduction(Builder& b, int x) {
  return {.operands = {result(x)}, .numbers = b.any_axes(x), .keywords = {{"keepdims", b.flag()}}};
}

Instruction draw_running(Builder& b, int x) {
  return {.operands = {result(x)},
          .keywords = {{"axis", b.any_axis(x)}, {"dtype", b.flag(0.2)}, {"include_initial", b.flag(0.3)}},
          .dtype = b.any_type()};
}

/// A matrix, a batch or a vector, which may be a transposed view, to multiply `x` by.
Instruction draw_matmul(Builder& b, int x) {
  const bool on_left = b.random.chance(0.3);
  const std::int64_t depth = b.length(x, on_left && b.rank(x) > 1 ? -2 : -1);
  const bool transposed = b.random.chance(0.3);
  Shape shape;
  if (b.random.chance(0.2)) shape.push_back(b.length(x, -3) > 1 ? b.length(x, -3) : b.random.integer(1, 3));
  const std::int64_t width = b.random.pick({1, 2, 3, 4, 7, 8, 16, 17, 33, 64});
  shape.push_back(on_left == transposed ? depth : width);
  shape.push_back(on_left == transposed ? width : depth);
  if (b.random.chance(0.15)) shape = {depth};
  int other = b.value(shape, b.type_like(x));
  if (transposed) other = b.apply("matrix_transpose", other);
  if (b.random.chance(0.1)) other = b.apply("matrix_transpose", x);
  return {.operands = {result(on_left ? other : x), result(on_left ? x : other)}};
}

/// The numbers are axes of `x`, which meet the first axes of the other operand.
Instruction draw_tensordot(Builder& b, int x) {
  const Numbers axes = b.any_axes(x);
  Shape shape;
  for (const std::int64_t axis : axes) shape.push_back(b.length(x, axis));
  if (shape.size() < max_rank) shape.push_back(b.random.integer(1, 9));
  return {.operands = {result(x), result(b.input(shape, b.type_like(x)))}, .numbers = axes};
}

Tensor apply_tensordot(const Call& c) {
  Numbers first;
  while (first.size() < c.is.numbers.size()) first.push_back(std::ssize(first));
  return tensordot(c.x(), c.tensors[1], c.is.numbers, first);
}

Instruction draw_norm(Builder& b, int x) {
  Instruction instruction{.operands = {result(x)}, .numbers = b.any_axes(x)};
  for (std::int64_t more = b.random.integer(0, 2); more > 0; --more) {
    instruction.operands.push_back(result(b.input({b.length(x, -1)}, b.dtype(x))));
  }
  return instruction;
}

nn::NormOptions norm_options(const Call& c) {
  nn::NormOptions options{.axes = c.is.numbers};
  if (c.tensors.size() > 1) options.weight = c.tensors[1];
  if (c.tensors.size() > 2) options.bias = c.tensors[2];
  return options;
}

Instruction draw_convolution(Builder& b, int x, bool transposed) {
  const std::int64_t channels = b.length(x, -3);
  const std::int64_t groups = b.random.chance(0.3) ? channels : 1;
  const std::int64_t each = b.random.integer(1, 5);
  const Shape weight{transposed ? channels : each * groups, transposed ? each : channels / groups,
                     b.random.integer(1, 3), b.random.integer(1, 3)};
  return {.operands = {result(x), result(b.value(weight, b.dtype(x)))},
          .numbers = {b.random.integer(1, 2), b.random.integer(0, 2), b.random.integer(1, 2), groups}};
}

/// `x`, with as many leading axes of length one as an image has.
Tensor as_images(Tensor x) {
  while (x.ndim() < 4) x = expand_dims(x);
  return x;
}

Instruction draw_window(Builder& b, int x) {
  return {.operands = {result(x)},
          .numbers = {b.random.integer(1, 3), b.random.integer(1, 3), b.random.integer(1, 2), b.flag()}};
}

Instruction draw_attention(Builder& b, int x) {
  const std::int64_t keys = b.random.pick({1, 3, 8, 21});
  Instruction instruction{.operands = {result(x), result(b.value({keys, b.length(x, -1)}, b.dtype(x))),
                                       result(b.value({keys, b.random.pick({1, 4, 9})}, b.dtype(x)))},
                          .keywords = {{"causal", b.flag()}}};
  if (b.random.chance(0.4))
    instruction.operands.push_back(result(b.input({keys}, b.random.chance(0.5) ? bool_ : b.dtype(x))));
  return instruction;
}

void add_layers(Operations& table) {
  table["conv2d"] = {Family::Network, [](Builder& b, int x) { return draw_convolution(b, x, false); },
                     [](const Call& c) {
                       const Numbers& n = c.is.numbers;
                       return nn::conv2d(as_images(c.x()), c.tensors[1],
                                         {.stride = n[0], .padding = n[1], .dilation = n[2], .groups = n[3]});
                     }};
  table["conv_transpose2d"] = {
      Family::Network, [](Builder& b, int x) { return draw_convolution(b, x, true); },
      [](const Call& c) {
        const Numbers& n = c.is.numbers;
        return nn::conv_transpose2d(as_images(c.x()), c.tensors[1],
                                    {.stride = n[0], .padding = n[1] / 2, .dilation = n[2], .groups = n[3]});
      }};
  table["max_pool2d"] = {Family::Network, draw_window, [](const Call& c) {
                           const Numbers& n = c.is.numbers;
                           return nn::max_pool2d(c.x(), {n[0], n[1]}, {.stride = n[2], .padding = n[3]});
                         }};
  table["avg_pool2d"] = {Family::Network, draw_window, [](const Call& c) {
                           const Numbers& n = c.is.numbers;
                           return nn::avg_pool2d(
                               c.x(), {n[0], n[1]},
                               {.stride = n[2], .padding = n[3], .count_include_pad = n[2] == 1});
                         }};
  table["resize"] = {Family::Network, draw_window, [](const Call& c) {
                       const Numbers& n = c.is.numbers;
                       return nn::resize(
                           c.x(), {2 * n[0], 3 * n[1]},
                           {.mode = n[3] != 0 ? nn::ResizeMode::Bilinear : nn::ResizeMode::Nearest});
                     }};
  table["attention"] = {Family::Network, draw_attention, [](const Call& c) {
                          nn::AttentionOptions options{.causal = c.flag("causal")};
                          if (c.tensors.size() > 3) options.mask = c.tensors[3];
                          return nn::attention(c.x(), c.tensors[1], c.tensors[2], options);
                        }};
}

}  // namespace

void add_totals(Operations& table) {
  for (const test::ReductionFunction& f : test::reduction_functions()) {
    table[f.name] = {Family::Reduction, draw_reduction,
                     [f](const Call& c) { return f.call(c.x(), c.is.numbers, c.flag("keepdims")); }};
  }
  table["cumulative_sum"] = {Family::Reduction, draw_running, [](const Call& c) {
                               return cumulative_sum(c.x(), c.axis(), {c.dtype(), c.flag("include_initial")});
                             }};
  table["cumulative_prod"] = {
      Family::Reduction, draw_running,
      [](const Call& c) { return cumulative_prod(c.x(), c.axis(), {c.dtype(), c.flag("include_initial")}); }};

  table["matmul"] = {Family::Product, draw_matmul, [](const Call& c) { return matmul(c.x(), c.tensors[1]); }};
  table["tensordot"] = {Family::Product, draw_tensordot, apply_tensordot};
  table["vecdot"] = {Family::Product,
                     [](Builder& b, int x) -> Instruction {
                       return {.operands = {result(x), b.random.chance(0.2)
                                                           ? result(x)
                                                           : result(b.input({b.length(x, -1)}, b.dtype(x)))}};
                     },
                     [](const Call& c) { return vecdot(c.x(), c.tensors[1]); }};

  const auto with_axis = [](Builder& b, int x) -> Instruction {
    return {.operands = {result(x)}, .keywords = {{"axis", b.any_axis(x)}}};
  };
  table["softmax"] = {Family::Network, with_axis, [](const Call& c) { return nn::softmax(c.x(), c.axis()); }};
  table["log_softmax"] = {Family::Network, with_axis,
                          [](const Call& c) { return nn::log_softmax(c.x(), c.axis()); }};
  table["layer_norm"] = {Family::Network, draw_norm,
                         [](const Call& c) { return nn::layer_norm(c.x(), norm_options(c)); }};
  table["rms_norm"] = {Family::Network, draw_norm,
                       [](const Call& c) { return nn::rms_norm(c.x(), norm_options(c)); }};
  add_layers(table);
}

}  // namespace vkfuse::fuzz
