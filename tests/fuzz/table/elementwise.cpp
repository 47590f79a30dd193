#include <algorithm>

#include "tests/fuzz/operations.hpp"
#include "tests/support/functions.hpp"

namespace vkfuse::fuzz {
namespace {

Instruction with_partner(Builder& b, int x) { return {.operands = {result(x), b.partner(x)}}; }

Instruction with_partner_on_either_side(Builder& b, int x) {
  Instruction instruction = with_partner(b, x);
  if (b.random.chance(0.5)) std::ranges::reverse(instruction.operands);
  return instruction;
}

Instruction draw_where(Builder& b, int x) {
  const int condition = b.random.chance(0.7) ? b.apply("less", x) : b.input(b.shape(x), b.any_type());
  return {.operands = {result(condition), b.random.chance(0.8) ? result(x) : b.partner(x), b.partner(x)}};
}

}  // namespace

void add_elementwise(Operations& table) {
  constexpr Family kFamily = Family::Elementwise;
  for (const test::UnaryFunction& f : test::unary_functions()) {
    table[f.name] = {kFamily, just_x, [f](const Call& c) { return f.call(c.x()); }};
  }
  for (const test::BinaryFunction& f : test::binary_functions()) {
    table[f.name] = {kFamily, with_partner_on_either_side,
                     [f](const Call& c) { return f.call(c.operand(0), c.operand(1)); }};
  }
  table["+="] = {kFamily, with_partner, [](const Call& c) {
                   Tensor x = c.x();
                   return x += c.operand(1);
                 }};
  table["astype"] = {
      kFamily,
      [](Builder& b, int x) -> Instruction { return {.operands = {result(x)}, .dtype = b.any_type()}; },
      [](const Call& c) { return astype(c.x(), c.is.dtype); }};
  table["where"] = {kFamily, draw_where,
                    [](const Call& c) { return where(c.x(), c.operand(1), c.operand(2)); }};
  table["clip"] = {
      kFamily,
      [](Builder& b, int x) -> Instruction {
        const Source bound = b.scalar_for(b.dtype(x));
        const bool scalars = b.random.chance(0.5);
        return {.operands = {result(x), scalars ? bound : result(b.input(b.shape(x), b.dtype(x))), bound}};
      },
      [](const Call& c) { return clip(c.x(), c.operand(1), c.operand(2)); }};
  table["relu"] = {kFamily, just_x, [](const Call& c) { return nn::relu(c.x()); }};
  table["silu"] = {kFamily, just_x, [](const Call& c) { return nn::silu(c.x()); }};
  table["gelu"] = {kFamily,
                   [](Builder& b, int x) -> Instruction {
                     return {.operands = {result(x)}, .keywords = {{"tanh", b.flag()}}};
                   },
                   [](const Call& c) {
                     return nn::gelu(c.x(), {c.flag("tanh") ? nn::GeluForm::Tanh : nn::GeluForm::Exact});
                   }};
}

}  // namespace vkfuse::fuzz
