#pragma once

// One operation of a forward pass, and the rules that take its gradient.

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/observer.hpp"
#include "vkfuse/autodiff.hpp"

namespace vkfuse::detail::autodiff {

/// An operand or a result.
struct Port {
  int id = -1;  ///< In the tape, or -1 if no gradient passes through it.
  Shape shape;
  DType dtype = DType::Bool;
  Tensor tensor{};  ///< Only if the rule needs it, since whatever is held gets stored at a drain.
  std::optional<ScalarBits> scalar{};
  const Runtime* runtime = nullptr;
};

inline Port port_of(const Value& value, int id) {
  return {.id = id, .shape = value.shape, .dtype = value.dtype, .runtime = value.runtime};
}

struct Step {
  std::string name;  ///< Of the public operation.
  Op op = Op::Copy;
  Runtime* runtime = nullptr;
  std::vector<std::int64_t> attributes{};
  std::vector<Port> operands{};
  std::vector<Port> results{};
  std::shared_ptr<const GradientRule> own_rule{};  ///< The user's, in place of the primitive's.

  /// The value of an operand that was kept, or of a scalar.
  [[nodiscard]] Tensor operand(std::size_t number) const;
  [[nodiscard]] const Tensor& result() const { return results[0].tensor; }
  /// Records a primitive on the step's device.
  [[nodiscard]] Tensor primitive(Op other, DType dtype, const Shape& shape,
                                 std::span<const Argument> arguments,
                                 std::span<const std::int64_t> settings) const;
};

bool is_one_of(Op op, std::initializer_list<Op> ops);
/// Whether the result is constant wherever it has a derivative, as that of `floor` is.
bool is_piecewise_constant(Op op);
/// Whether the rule for the operands that have an `id` reads operand `number`, or the result.
bool needs_operand(const Step& step, std::size_t number);
bool needs_result(Op op);

// The cotangent of operand `number`, from `g`, that of the result. It may still have the axes that the
// operand was broadcast along.
Tensor pull_elementwise(const Step& step, std::size_t number, const Tensor& g);
Tensor pull_rearrangement(const Step& step, std::size_t number, const Tensor& g);
Tensor pull_total(const Step& step, std::size_t number, const Tensor& g);
Tensor pull_product(const Step& step, std::size_t number, const Tensor& g);
/// For all the operands at once.
std::vector<Tensor> pull_attention(const Step& step, const Tensor& g);

[[noreturn]] void fail_no_rule(const std::string& name);

inline Argument argument(const Tensor& x) { return {.value = &Access::value("grad", x)}; }

}  // namespace vkfuse::detail::autodiff
