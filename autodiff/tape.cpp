#include "autodiff/tape.hpp"

#include <algorithm>
#include <string_view>

#include "vkfuse/vkfuse.hpp"

namespace vkfuse::detail::autodiff {
namespace {

// Sums over the axes that an operand was broadcast along.
Tensor reduced_to(const Tensor& g, const Shape& shape) {
  if (g.shape() == shape) return g;
  std::vector<std::int64_t> axes;
  for (std::int64_t axis = -1; -axis <= static_cast<std::int64_t>(g.ndim()); --axis) {
    const bool spread = -axis > std::ssize(shape) || shape.end()[axis] == 1;
    if (spread && g.shape().end()[axis] != 1) axes.push_back(axis);
  }
  return reshape(axes.empty() ? g : sum(g, axes), shape);
}

Tensor pull(const Step& step, std::size_t number, const Tensor& g) {
  if (is_custom(step.op)) fail_no_rule(step.name);
  switch (info(step.op).op_class) {
    case OpClass::Elementwise: return pull_elementwise(step, number, g);
    case OpClass::Contraction: return pull_product(step, number, g);
    case OpClass::Reduction:
    case OpClass::Routine: return pull_total(step, number, g);
    default: return pull_rearrangement(step, number, g);
  }
}

std::vector<Tensor> pull_by_own_rule(const Step& step, std::span<const std::optional<Tensor>> known) {
  std::vector<Tensor> inputs;
  std::vector<Tensor> results;
  std::vector<Tensor> cotangents;
  inputs.reserve(step.operands.size());
  for (const Port& port : step.operands) inputs.push_back(port.tensor);
  for (const Port& port : step.results) {
    results.push_back(port.tensor);
    cotangents.push_back(port.id >= 0 && known[port.id] ? *known[port.id] : zeros_like(port.tensor));
  }
  std::vector<Tensor> pulled = (*step.own_rule)(inputs, results, cotangents);
  if (pulled.size() != inputs.size()) {
    fail(ErrorCode::InvalidArgument, "custom_vjp: the rule returns ", pulled.size(), " cotangents for ",
         inputs.size(), " inputs");
  }
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    if (step.operands[k].id >= 0) check_cotangent("custom_vjp", pulled[k], step.operands[k]);
  }
  return pulled;
}

}  // namespace

void accumulate(std::optional<Tensor>& total, const Tensor& term) { total = total ? *total + term : term; }

void check_cotangent(const std::string& name, const Tensor& cotangent, const Port& port) {
  if (Access::value(name.c_str(), cotangent).runtime != port.runtime) {
    fail(ErrorCode::InvalidArgument, name, ": the cotangent of ", port.dtype, port.shape,
         " is on another device; move it with to_device");
  }
  if (cotangent.dtype() == port.dtype && cotangent.shape() == port.shape) return;
  fail(ErrorCode::InvalidArgument, name, ": the cotangent of ", port.dtype, port.shape, " cannot be ",
       cotangent.dtype(), cotangent.shape());
}

void Pass::pull_back(std::vector<std::optional<Tensor>>& cotangents) && {
  for (; !steps.empty(); steps.pop_back()) {
    const Step& step = steps.back();
    const auto found = std::ranges::find_if(
        step.results, [&](const Port& port) { return port.id >= 0 && cotangents[port.id]; });
    if (found == step.results.end()) continue;
    const Tensor g = cotangents[found->id].value_or(Tensor());
    std::vector<Tensor> pulled;
    if (step.own_rule != nullptr) pulled = pull_by_own_rule(step, cotangents);
    if (step.op == Op::Attention) pulled = pull_attention(step, g);
    for (std::size_t k = 0; k < step.operands.size(); ++k) {
      const Port& port = step.operands[k];
      if (port.id >= 0)
        accumulate(cotangents[port.id],
                   reduced_to(pulled.empty() ? pull(step, k, g) : pulled[k], port.shape));
    }
    for (const Port& port : step.results) {
      if (port.id >= 0) cotangents[port.id].reset();
    }
  }
}

Tensor Tape::watch(const Tensor& primal) {
  Tensor watched = alias("grad", primal, false);
  add_mark(watched, {shared_from_this(), pass_.values++});
  return watched;
}

void Tape::add(const Sighting& sighting, std::shared_ptr<const GradientRule> rule) {
  // The only operation that takes floats apart and makes floats of the bits.
  if (sighting.op == Op::Bitcast && std::string_view(sighting.name) == "nextafter")
    fail_no_rule(sighting.name);
  const auto passes = [](const Tensor& x) { return info(x.dtype()).kind == kFloat && x.size() != 0; };
  if (is_piecewise_constant(sighting.op) || std::ranges::none_of(sighting.results, passes)) return;

  Step step{.name = sighting.name,
            .op = sighting.op,
            .runtime = Access::value("grad", sighting.results[0]).runtime,
            .attributes = {sighting.attributes.begin(), sighting.attributes.end()},
            .own_rule = std::move(rule)};
  for (const Argument& x : sighting.arguments) {
    step.operands.push_back(x.value != nullptr
                                ? port_of(*x.value, id_of(*x.value, *this))
                                : Port{.shape = {}, .dtype = x.scalar_dtype, .scalar = x.scalar});
  }
  for (std::size_t k = 0; k < step.operands.size(); ++k) {
    const Value* value = sighting.arguments[k].value;
    if (value == nullptr || !needs_operand(step, k)) continue;
    // The view of a buffer may have changed by the backward pass.
    step.operands[k].tensor =
        value->viewed != nullptr ? alias("grad", Access::share(*value), true) : Access::share(*value);
  }

  const std::scoped_lock lock(mutex_);
  if (!watching_) return;
  for (const Tensor& result : sighting.results) {
    Port& port = step.results.emplace_back(
        port_of(Access::value("grad", result), passes(result) ? pass_.values++ : -1));
    if (step.own_rule != nullptr || needs_result(step.op)) port.tensor = result;
    if (port.id >= 0) add_mark(result, {shared_from_this(), port.id});
  }
  pass_.steps.push_back(std::move(step));
}

Pass Tape::finish() {
  const std::scoped_lock lock(mutex_);
  watching_ = false;
  return std::exchange(pass_, {});
}

}  // namespace vkfuse::detail::autodiff
