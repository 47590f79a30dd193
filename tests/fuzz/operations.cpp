#include "tests/fuzz/operations.hpp"

#include <cmath>

#include "ir/shape.hpp"
#include "tests/support/functions.hpp"

namespace vkfuse::fuzz {
namespace {

using test::HostTensor;
using test::Random;
using test::Tolerance;
using Operations = std::map<std::string_view, Operation>;

Random random_for(const Call& call, std::size_t use) {
  return Random(call.instruction.seed + (16 * static_cast<std::uint64_t>(call.round)) + use);
}

/// Plain data, or one of the sorts that show faults which plain data hides.
HostTensor draw_input(const Shape& shape, DType dtype, Random& random) {
  enum class Sort : std::uint8_t { Plain, Small, NearOne, Edges };
  const Sort sort = random.pick({Sort::Plain, Sort::Plain, Sort::Small, Sort::NearOne, Sort::Edges});
  HostTensor host = test::random_values(shape, dtype, random);
  const auto count = static_cast<double>(host.values.size());
  for (double& value : host.values) {
    if (sort == Sort::Small) {  // ties, and float sums that are exact
      value = std::fmod(std::trunc(value * (dtype == float32 ? 2 : 1)), 4);
    } else if (sort == Sort::NearOne) {  // products that neither overflow nor wrap to zero
      value = dtype == float32 ? 1 + (value / count) : static_cast<std::int32_t>(value) | 1;
    } else if (sort == Sort::Edges && random.chance(0.1)) {
      value = random.pick(test::edge_values(dtype));
    }
  }
  return host;
}

Tensor input(const Call& call) {
  const Instruction& is = call.instruction;
  if (call.round == kBlankRound) {
    const auto bytes = static_cast<std::size_t>(detail::element_count(is.shape)) * itemsize(is.dtype);
    return asarray(std::vector<std::byte>(bytes), is.dtype, is.shape, call.device);
  }
  Random random = random_for(call, 0);
  return test::upload(draw_input(is.shape, is.dtype, random), call.device);
}

void add_creation(Operations& table) {
  table[kInput] = {input};
  table["full"] = {
      [](const Call& c) { return full(c.instruction.shape, c.scalar(0), {c.instruction.dtype, c.device}); }};
  table["full_like"] = {[](const Call& c) { return full_like(c.tensors[0], c.scalar(1)); }};
  table["arange"] = {[](const Call& c) {
    const std::int64_t start = random_for(c, 0).integer(0, 9);
    const std::int64_t step = c.instruction.numbers[0];
    return arange(start, start + (c.instruction.shape[0] * step), step, {c.instruction.dtype, c.device});
  }};
  table["linspace"] = {[](const Call& c) {
    return linspace(random_for(c, 0).real(-2, 2), 3, c.instruction.shape[0], {.device = c.device});
  }};
  table["eye"] = {[](const Call& c) {
    const Instruction& is = c.instruction;
    return eye(is.shape[0], is.shape[1], {random_for(c, 0).integer(-2, 2), is.dtype, c.device});
  }};
}

void add_elementwise(Operations& table) {
  const auto within = [](double ulps) {
    return [ulps](const Call&, const HostTensor& expected) {
      return std::vector(expected.values.size(), Tolerance{.ulps = ulps});
    };
  };
  for (const test::UnaryFunction& f : test::unary_functions()) {
    table[f.name] = {[f](const Call& c) { return f.call(c.tensors[0]); }, within(f.ulps)};
  }
  for (const test::BinaryFunction& f : test::binary_functions()) {
    table[f.name] = {[f](const Call& c) { return f.call(c.operand(0), c.operand(1)); }, within(f.ulps)};
  }
  table["astype"] = {[](const Call& c) { return astype(c.tensors[0], c.instruction.dtype); }};
  table["where"] = {[](const Call& c) { return where(c.tensors[0], c.operand(1), c.operand(2)); }};
  table["clip"] = {[](const Call& c) { return clip(c.tensors[0], c.operand(1), c.operand(2)); }};
}

void add_manipulation(Operations& table) {
  table["broadcast_to"] = {[](const Call& c) { return broadcast_to(c.tensors[0], c.instruction.shape); }};
  table["reshape"] = {[](const Call& c) { return reshape(c.tensors[0], c.instruction.shape); }};
  table["permute_dims"] = {[](const Call& c) { return permute_dims(c.tensors[0], c.instruction.numbers); }};
  table["matrix_transpose"] = {[](const Call& c) { return matrix_transpose(c.tensors[0]); }};
  table["expand_dims"] = {[](const Call& c) { return expand_dims(c.tensors[0], c.instruction.numbers[0]); }};
  table["squeeze"] = {[](const Call& c) { return squeeze(c.tensors[0], c.instruction.numbers); }};
  table["flip"] = {[](const Call& c) { return flip(c.tensors[0], c.instruction.numbers); }};
  table["slice"] = {[](const Call& c) {
    const std::vector<std::int64_t>& n = c.instruction.numbers;
    std::vector<Slice> slices;
    for (std::size_t k = 0; k < n.size(); k += 3) slices.push_back({n[k], n[k + 1], n[k + 2]});
    return slice(c.tensors[0], slices);
  }};
  table["pad"] = {[](const Call& c) {
    const std::vector<std::int64_t>& n = c.instruction.numbers;
    std::vector<PadWidth> widths;
    for (std::size_t k = 0; k < n.size(); k += 2) widths.emplace_back(n[k], n[k + 1]);
    return pad(c.tensors[0], widths, {.constant_values = c.scalar(1)});
  }};
  table["concat"] = {[](const Call& c) { return concat(c.tensors, c.instruction.numbers[0]); }};
  table["stack"] = {[](const Call& c) { return stack(c.tensors, c.instruction.numbers[0]); }};
}

void add_reductions(Operations& table) {
  for (const test::ReductionFunction& f : test::reduction_functions()) {
    Operation& operation = table[f.name];
    operation.apply = [f](const Call& c) {
      return f.call(c.tensors[0], c.instruction.numbers, c.instruction.keepdims);
    };
    if (f.bounds == nullptr) continue;
    operation.bounds = [f](const Call& c, const HostTensor& expected) {
      return f.bounds(c.tensors[0], c.instruction.numbers, expected);
    };
  }
}

}  // namespace

Scalar Call::scalar(std::size_t operand) const {
  Random random = random_for(*this, operand);
  switch (instruction.operands[operand].kind) {
    case Source::Kind::Bool: return random.chance(0.5);
    case Source::Kind::Natural: return random.integer(0, random.pick({3, 9, 255}));
    case Source::Kind::Negative: return random.integer(-9, -1);
    case Source::Kind::Real:
    case Source::Kind::Result: break;
  }
  return random.chance(0.05) ? random.pick(test::edge_values(float32)) : random.real(-2, 2);
}

TensorOrScalar Call::operand(std::size_t operand) const {
  return instruction.operands[operand].is_result() ? TensorOrScalar(tensors[operand]) : scalar(operand);
}

const Operations& operations() {
  static const Operations table = [] {
    Operations all;
    add_creation(all);
    add_elementwise(all);
    add_manipulation(all);
    add_reductions(all);
    return all;
  }();
  return table;
}

std::vector<Tensor> gather(const Instruction& instruction, const std::map<int, Tensor>& results) {
  std::vector<Tensor> tensors;
  tensors.reserve(instruction.operands.size());
  for (const Source& source : instruction.operands)
    tensors.push_back(source.is_result() ? results.at(source.id) : Tensor());
  return tensors;
}

Tensor perform(const Instruction& instruction, const std::map<int, Tensor>& results, const Device& device,
               int round) {
  return operations()
      .at(instruction.operation)
      .apply({instruction, device, round, gather(instruction, results)});
}

}  // namespace vkfuse::fuzz
