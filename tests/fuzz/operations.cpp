#include "tests/fuzz/operations.hpp"

namespace vkfuse::fuzz {

test::Random Call::random(std::size_t use) const {
  return test::Random(is.seed + (16 * static_cast<std::uint64_t>(round)) + use);
}

Scalar Call::scalar(std::size_t operand) const {
  test::Random choices = random(operand);
  switch (is.operands[operand].kind) {
    case Source::Kind::Literal: return is.operands[operand].id;
    case Source::Kind::Bool: return choices.chance(0.5);
    case Source::Kind::Natural: return choices.integer(0, choices.pick({3, 9, 127}));
    case Source::Kind::Negative: return choices.integer(-9, -1);
    case Source::Kind::Real:
    case Source::Kind::Result: break;
  }
  return choices.chance(0.05) ? choices.pick(test::edge_values(float32)) : choices.real(-2, 2);
}

TensorOrScalar Call::operand(std::size_t operand) const {
  return is.operands[operand].is_result() ? TensorOrScalar(tensors[operand]) : scalar(operand);
}

std::optional<std::int64_t> Call::keyword(std::string_view name) const {
  const auto found = is.keywords.find(name);
  return found == is.keywords.end() ? std::nullopt : std::optional(found->second);
}

std::optional<DType> Call::dtype() const { return flag("dtype") ? std::optional(is.dtype) : std::nullopt; }

Tensor Call::output(const std::vector<Tensor>& results) const {
  return results.empty() ? x() : results[static_cast<std::size_t>(is.keywords.at("n")) % results.size()];
}

std::vector<Subscript> Call::key() const {
  std::vector<Subscript> filled = is.key;
  std::size_t next = 1;
  for (Subscript& subscript : filled) {
    if (std::holds_alternative<Tensor>(subscript)) subscript = tensors[next++];
  }
  return filled;
}

std::vector<Slice> Call::slices() const {
  std::vector<Slice> all;
  all.reserve(is.key.size());
  for (const Subscript& subscript : is.key) all.push_back(std::get<Slice>(subscript));
  return all;
}

const Operations& operations() {
  static const Operations table = [] {
    Operations all;
    for (const auto add :
         {add_creation, add_elementwise, add_manipulation, add_totals, add_indexing, add_ordering}) {
      add(all);
    }
    return all;
  }();
  return table;
}

Instruction just_x(Builder& /*b*/, int x) { return {.operands = {result(x)}}; }

Tensor perform(const Instruction& instruction, const std::map<int, Tensor>& results, const Device& device,
               int round) {
  std::vector<Tensor> tensors;
  tensors.reserve(instruction.operands.size());
  for (const Source& source : instruction.operands) {
    tensors.push_back(source.is_result() ? results.at(source.id) : Tensor());
  }
  return operations().at(instruction.operation).apply({instruction, device, round, tensors});
}

}  // namespace vkfuse::fuzz
