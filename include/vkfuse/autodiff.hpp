#pragma once

// Gradients, called as in JAX. A backward pass is made of ordinary operations, so it is lazy, fuses, and can
// be differentiated in turn. See docs/training.md.

#include <cstddef>
#include <functional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

using TensorFunction = std::function<std::vector<Tensor>(std::span<const Tensor>)>;

/// What `vjp` returns.
struct Vjp {
  std::vector<Tensor> results;
  /// From a cotangent like each result to one like each primal. It holds what the rules need of the forward
  /// pass.
  TensorFunction pullback;
};

/// Calls `function` on `primals`, which must be floating-point, and returns its vector-Jacobian product too.
VKFUSE_API Vjp vjp(const TensorFunction& function, std::span<const Tensor> primals);

/// The value of `x`, which gradients take for a constant.
VKFUSE_API Tensor stop_gradient(const Tensor& x);

/// Returns a cotangent like each input. Those for inputs that are not floating-point are ignored.
using GradientRule = std::function<std::vector<Tensor>(
    std::span<const Tensor> inputs, std::span<const Tensor> results, std::span<const Tensor> cotangents)>;

/// `function` with a rule of your own, as a custom kernel needs. Pass it every tensor that needs a gradient:
/// capturing one is an error.
VKFUSE_API TensorFunction custom_vjp(TensorFunction function, GradientRule rule);

namespace detail {

/// The results of `function`, of which the first is one number, and then its gradient for each of `primals`.
VKFUSE_API std::vector<Tensor> value_and_gradients(const TensorFunction& function,
                                                   std::span<const Tensor> primals);

/// Whether a gradient is being taken through `x`, which would be lost if `x` were read as a number.
VKFUSE_API bool is_differentiated(const Tensor& x);

/// Calls `visit` on each tensor of a tensor, or of vectors, maps and tuples of such.
template <class Tree, class Visit>
void for_each_leaf(Tree& tree, const Visit& visit) {
  if constexpr (std::is_same_v<Tree, Tensor>) {
    visit(tree);
  } else if constexpr (requires { typename Tree::mapped_type; }) {
    for (auto& entry : tree) for_each_leaf(entry.second, visit);
  } else if constexpr (requires { tree.begin(); }) {
    for (auto& item : tree) for_each_leaf(item, visit);
  } else {
    std::apply([&](auto&... items) { (for_each_leaf(items, visit), ...); }, tree);
  }
}

template <std::size_t... Argnums, class Function, class... Arguments>
auto value_and_grad_at(const Function& function, const Arguments&... arguments) {
  std::tuple<Arguments...> all(arguments...);
  const auto chosen = [&](const auto& visit) { (for_each_leaf(std::get<Argnums>(all), visit), ...); };
  const auto replace = [&](std::span<const Tensor> leaves) {
    chosen([&leaves](Tensor& leaf) {
      leaf = leaves[0];
      leaves = leaves.subspan(1);
    });
  };
  std::vector<Tensor> primals;
  chosen([&](Tensor& leaf) { primals.push_back(leaf); });
  const std::vector<Tensor> found = value_and_gradients(
      [&](std::span<const Tensor> traced) {
        replace(traced);
        return std::vector<Tensor>{std::apply(function, std::as_const(all))};
      },
      primals);
  replace(std::span(found).subspan(1));
  if constexpr (sizeof...(Argnums) == 1) {
    return std::pair(found[0], std::move(std::get<Argnums>(all))...);
  } else {
    return std::pair(found[0], std::tuple(std::move(std::get<Argnums>(all))...));
  }
}

}  // namespace detail

/// From a function that returns a tensor with no axes, one that returns that and its gradient for argument
/// number `Argnum`. That is a tensor, or vectors, maps and tuples of them, and the gradient has the same
/// structure. For several arguments, as in `value_and_grad<0, 2>(f)`, it is a tuple.
template <std::size_t Argnum = 0, std::size_t... More, class Function>
auto value_and_grad(Function function) {
  return [function = std::move(function)](const auto&... arguments) {
    return detail::value_and_grad_at<Argnum, More...>(function, arguments...);
  };
}

/// The same, without the value.
template <std::size_t Argnum = 0, std::size_t... More, class Function>
auto grad(Function function) {
  return [both = value_and_grad<Argnum, More...>(std::move(function))](const auto&... arguments) {
    return both(arguments...).second;
  };
}

}  // namespace vkfuse
