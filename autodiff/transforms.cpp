#include "absl/cleanup/cleanup.h"
#include "autodiff/tape.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse {
namespace {

using namespace detail;
using namespace detail::autodiff;

// A forward pass, with its two ends.
struct Forward {
  Pass pass;
  std::vector<Tensor> zeros;  // like each primal
  std::vector<Port> results;

  std::vector<Tensor> pull_back(std::span<const Tensor> given) && {
    if (given.size() != results.size()) {
      fail(ErrorCode::InvalidArgument, "pullback: there are ", given.size(), " cotangents for ",
           results.size(), " results");
    }
    std::vector<std::optional<Tensor>> cotangents(static_cast<std::size_t>(pass.values));
    for (std::size_t k = 0; k < given.size(); ++k) {
      check_cotangent("pullback", given[k], results[k]);
      if (results[k].id >= 0) accumulate(cotangents[results[k].id], given[k]);
    }
    std::move(pass).pull_back(cotangents);
    std::vector<Tensor> pulled;
    pulled.reserve(zeros.size());
    for (std::size_t k = 0; k < zeros.size(); ++k) pulled.push_back(cotangents[k].value_or(zeros[k]));
    return pulled;
  }
};

std::pair<std::vector<Tensor>, Forward> run_forward(const char* name, const TensorFunction& function,
                                                    std::span<const Tensor> primals) {
  if (!function) fail(ErrorCode::InvalidArgument, name, ": the function is empty");
  const auto tape = std::make_shared<autodiff::Tape>();
  const absl::Cleanup stop = [&] { tape->finish(); };
  Forward forward;
  std::vector<Tensor> watched;
  for (const Tensor& primal : primals) {
    if (info(Access::value(name, primal).dtype).kind != kFloat) {
      fail(ErrorCode::InvalidType, name, ": only floats have gradients, but an argument is ", primal.dtype(),
           primal.shape());
    }
    watched.push_back(tape->watch(primal));
  }
  std::vector<Tensor> results = function(watched);
  for (const Tensor& result : results) {
    const Value& value = Access::value(name, result);
    forward.results.push_back(port_of(value, id_of(value, *tape)));
  }
  for (const Tensor& primal : primals) forward.zeros.push_back(zeros_like(primal));
  forward.pass = tape->finish();
  return {std::move(results), std::move(forward)};
}

}  // namespace

Vjp vjp(const TensorFunction& function, std::span<const Tensor> primals) {
  auto [results, forward] = run_forward("vjp", function, primals);
  return {std::move(results), [kept = std::move(forward)](std::span<const Tensor> cotangents) {
            return Forward(kept).pull_back(cotangents);
          }};
}

std::vector<Tensor> detail::value_and_gradients(const TensorFunction& function,
                                                std::span<const Tensor> primals) {
  auto [results, forward] = run_forward("grad", function, primals);
  const Port* value = results.empty() ? nullptr : forward.results.data();
  if (value == nullptr || !value->shape.empty() || info(value->dtype).kind != kFloat) {
    fail(ErrorCode::InvalidArgument, "grad: the function must return a float with no axes, not ",
         value != nullptr ? cat(value->dtype, value->shape) : "nothing", "; sum it, or use vjp");
  }
  forward.results.resize(1);
  for (Tensor& gradient : std::move(forward).pull_back(std::array{ones_like(results[0])}))
    results.push_back(std::move(gradient));
  return std::move(results);
}

bool detail::is_differentiated(const Tensor& x) {
  const Argument argument{.value = &Access::value("grad", x)};
  return !observers_of({&argument, 1}).empty();
}

Tensor stop_gradient(const Tensor& x) { return alias("stop_gradient", x, true); }

TensorFunction custom_vjp(TensorFunction function, GradientRule rule) {
  if (!function || !rule) fail(ErrorCode::InvalidArgument, "custom_vjp: the function or its rule is empty");
  return [function = std::move(function),
          rule = std::make_shared<const GradientRule>(std::move(rule))](std::span<const Tensor> inputs) {
    std::vector<Argument> arguments;
    std::vector<Tensor> constants;
    for (const Tensor& input : inputs) arguments.push_back({.value = &Access::value("custom_vjp", input)});
    const auto observers = observers_of(arguments);
    for (const Tensor& input : inputs) constants.push_back(observers.empty() ? input : stop_gradient(input));
    std::vector<Tensor> results = function(constants);
    for (Tensor& result : results) {
      // The rule answers for all of the result, and knows only of the inputs.
      check_unobserved("a custom_vjp that captures a differentiated tensor",
                       Access::value("custom_vjp", result));
      if (!observers.empty()) result = stop_gradient(result);
    }
    for (const auto& observer : observers)
      static_cast<autodiff::Tape&>(*observer).add({"custom_vjp", Op::Function, arguments, {}, results}, rule);
    return results;
  };
}

}  // namespace vkfuse
