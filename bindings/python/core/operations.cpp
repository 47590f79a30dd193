// The operations, with their options laid out flat.

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "bindings/python/core/casters.hpp"

namespace vkfuse::python {
namespace {

using Int = std::int64_t;
using OptionalInt = std::optional<Int>;
using Ints = const Integers&;
using Any = const Operand&;

/// Functions of one signature share one binding, which keeps this file quick to compile.
template <class Function>
using Table = std::initializer_list<std::pair<const char*, Function*>>;
#define NAMED(function) {#function, vkfuse::function}

void bind_elementwise(nb::module_& m) {
  for (const auto& [name, f] : Table<Tensor(const Tensor&)>{NAMED(negative),
                                                            NAMED(positive),
                                                            NAMED(abs),
                                                            NAMED(sign),
                                                            NAMED(square),
                                                            NAMED(real),
                                                            NAMED(conj),
                                                            NAMED(floor),
                                                            NAMED(ceil),
                                                            NAMED(trunc),
                                                            NAMED(round),
                                                            NAMED(reciprocal),
                                                            NAMED(sqrt),
                                                            NAMED(rsqrt),
                                                            NAMED(exp),
                                                            NAMED(expm1),
                                                            NAMED(log),
                                                            NAMED(log1p),
                                                            NAMED(log2),
                                                            NAMED(log10),
                                                            NAMED(erf),
                                                            NAMED(sigmoid),
                                                            NAMED(sin),
                                                            NAMED(cos),
                                                            NAMED(tan),
                                                            NAMED(asin),
                                                            NAMED(acos),
                                                            NAMED(atan),
                                                            NAMED(sinh),
                                                            NAMED(cosh),
                                                            NAMED(tanh),
                                                            NAMED(asinh),
                                                            NAMED(acosh),
                                                            NAMED(atanh),
                                                            NAMED(signbit),
                                                            NAMED(isnan),
                                                            NAMED(isinf),
                                                            NAMED(isfinite),
                                                            NAMED(logical_not),
                                                            NAMED(bitwise_invert),
                                                            NAMED(matrix_transpose),
                                                            {"silu", nn::silu},
                                                            {"relu", nn::relu}}) {
    define(m, name, [f = f](Tensor x) { return f(x); });
  }
  for (const auto& [name, f] : Table<Tensor(TensorOrScalar, TensorOrScalar)>{NAMED(add),
                                                                             NAMED(subtract),
                                                                             NAMED(multiply),
                                                                             NAMED(divide),
                                                                             NAMED(floor_divide),
                                                                             NAMED(remainder),
                                                                             NAMED(pow),
                                                                             NAMED(maximum),
                                                                             NAMED(minimum),
                                                                             NAMED(atan2),
                                                                             NAMED(hypot),
                                                                             NAMED(logaddexp),
                                                                             NAMED(copysign),
                                                                             NAMED(nextafter),
                                                                             NAMED(equal),
                                                                             NAMED(not_equal),
                                                                             NAMED(less),
                                                                             NAMED(less_equal),
                                                                             NAMED(greater),
                                                                             NAMED(greater_equal),
                                                                             NAMED(logical_and),
                                                                             NAMED(logical_or),
                                                                             NAMED(logical_xor),
                                                                             NAMED(bitwise_and),
                                                                             NAMED(bitwise_or),
                                                                             NAMED(bitwise_xor),
                                                                             NAMED(bitwise_left_shift),
                                                                             NAMED(bitwise_right_shift)}) {
    define(m, name, [f = f](Any x1, Any x2) { return f(x1, x2); });
  }
  define(m, "where", [](Tensor condition, Any x1, Any x2) { return where(condition, x1, x2); });
  define(m, "clip", [](Tensor x, const std::optional<Operand>& low, const std::optional<Operand>& high) {
    return clip(x, low ? std::optional<TensorOrScalar>(*low) : std::nullopt,
                high ? std::optional<TensorOrScalar>(*high) : std::nullopt);
  });
  define(m, "astype", [](Tensor x, DType dtype) { return astype(x, dtype); });
}

void bind_creation(nb::module_& m) {
  using Num = const Number&;
  define(m, "full", [](Ints shape, Num value, OptionalDType dtype, OptionalDevice on) {
    return full(shape, value, {dtype, device_or_default(on)});
  });
  define(m, "arange", [](Num start, Num stop, Num step, OptionalDType dtype, OptionalDevice on) {
    return arange(start, stop, step, {dtype, device_or_default(on)});
  });
  define(m, "linspace",
         [](double start, double stop, Int count, OptionalDType dtype, OptionalDevice on, bool endpoint) {
           return linspace(start, stop, count, {dtype, device_or_default(on), endpoint});
         });
  define(m, "eye", [](Int rows, Int columns, Int k, OptionalDType dtype, OptionalDevice on) {
    return eye(rows, columns, {k, dtype, device_or_default(on)});
  });
  define(m, "triangle", [](Tensor x, Int k, bool upper) { return upper ? triu(x, {k}) : tril(x, {k}); });
  define(m, "meshgrid", [](const Tensors& arrays, bool matrix) {
    return meshgrid(arrays, {matrix ? GridIndexing::IJ : GridIndexing::XY});
  });
  m.def("to_device",
        [](Tensor x, const Device& device) { return interruptibly([&] { return to_device(x, device); }); });

  using random::Generator;
  nb::class_<Generator>(m, "Generator", "A source of random tensors: a seed, and a count of its draws.")
      .def(nb::init<std::uint64_t>(), nb::arg("seed") = 0)
      .def_prop_rw(
          "state", [](const Generator& g) { return std::pair(g.state().seed, g.state().draws); },
          [](Generator& g, std::pair<std::uint64_t, std::uint64_t> state) {
            g.set_state({state.first, state.second});
          });
  m.def("default_generator", random::default_generator, nb::rv_policy::reference);
  define(m, "uniform",
         [](Ints shape, double low, double high, OptionalDType dtype, OptionalDevice on, Generator& g) {
           return random::uniform(shape, {low, high, dtype, device_or_default(on), &g});
         });
  define(m, "normal",
         [](Ints shape, double loc, double scale, OptionalDType dtype, OptionalDevice on, Generator& g) {
           return random::normal(shape, {loc, scale, dtype, device_or_default(on), &g});
         });
  define(
      m, "integers",
      [](Num low, Num high, Ints shape, OptionalDType dtype, OptionalDevice on, Generator& g, bool endpoint) {
        return random::integers(low, high, shape, {dtype, device_or_default(on), &g, endpoint});
      });
  define(m, "bernoulli", [](Any p, Ints shape, OptionalDevice on, Generator& g) {
    return random::bernoulli(p, shape, {on, &g});
  });
}

void bind_totals(nb::module_& m) {
  for (const auto& [name, f] :
       Table<decltype(vkfuse::max)>{NAMED(max), NAMED(min), NAMED(mean), NAMED(any), NAMED(all),
                                    NAMED(count_nonzero), NAMED(argmax), NAMED(argmin)}) {
    define(m, name,
           [f = f](Tensor x, OptionalAxes axes, bool keepdims) { return f(x, axes_of(axes), {keepdims}); });
  }
  for (const auto& [name, f] : Table<decltype(sum)>{NAMED(sum), NAMED(prod)}) {
    define(m, name, [f = f](Tensor x, OptionalAxes axes, OptionalDType dtype, bool keepdims) {
      return f(x, axes_of(axes), {dtype, keepdims});
    });
  }
  for (const auto& [name, f] : Table<decltype(var)>{NAMED(var), NAMED(std)}) {
    define(m, name, [f = f](Tensor x, OptionalAxes axes, double correction, bool keepdims) {
      return f(x, axes_of(axes), {correction, keepdims});
    });
  }
  for (const auto& [name, f] :
       Table<decltype(cumulative_sum)>{NAMED(cumulative_sum), NAMED(cumulative_prod)}) {
    define(m, name, [f = f](Tensor x, OptionalInt axis, OptionalDType dtype, bool initial) {
      return f(x, axis, {dtype, initial});
    });
  }
  define(m, "diff", [](Tensor x, Int axis, Int n, OptionalTensor before, OptionalTensor after) {
    return diff(x, {axis, n, before, after});
  });
  define(m, "matmul", [](Tensor x1, Tensor x2) { return matmul(x1, x2); });
  define(m, "vecdot", [](Tensor x1, Tensor x2, Int axis) { return vecdot(x1, x2, axis); });
  define(m, "tensordot", [](Tensor x1, Tensor x2, Int axes) { return tensordot(x1, x2, axes); });
  define(m, "tensordot",
         [](Tensor x1, Tensor x2, Ints axes1, Ints axes2) { return tensordot(x1, x2, axes1, axes2); });
}

void bind_manipulation(nb::module_& m) {
  for (const auto& [name, f] : Table<decltype(reshape)>{NAMED(reshape), NAMED(broadcast_to), NAMED(tile)}) {
    define(m, name, [f = f](Tensor x, Ints shape) { return f(x, shape); });
  }
  for (const auto& [name, f] : Table<decltype(squeeze)>{NAMED(permute_dims), NAMED(squeeze), NAMED(flip)}) {
    define(m, name, [f = f](Tensor x, OptionalAxes axes) { return f(x, axes_of(axes)); });
  }
  for (const auto& [name, f] : Table<decltype(expand_dims)>{
           NAMED(expand_dims), {"softmax", nn::softmax}, {"log_softmax", nn::log_softmax}}) {
    define(m, name, [f = f](Tensor x, Int axis) { return f(x, axis); });
  }
  define(m, "broadcast_arrays", [](const Tensors& arrays) { return broadcast_arrays(arrays); });
  define(m, "moveaxis", [](Tensor x, Ints from, Ints to) { return moveaxis(x, from, to); });
  define(m, "roll", [](Tensor x, Ints shifts, OptionalAxes axes) {
    return !axes && shifts.values.size() == 1 ? roll(x, shifts.values[0])
                                              : roll(x, shifts.values, axes_of(axes));
  });
  define(m, "pad", [](Tensor x, const std::vector<PadWidth>& widths, const Number& value) {
    return pad(x, widths, {value});
  });
  define(m, "concat", [](const Tensors& arrays, OptionalInt axis) { return concat(arrays, axis); });
  define(m, "stack", [](const Tensors& arrays, Int axis) { return stack(arrays, axis); });
  define(m, "unstack", [](Tensor x, Int axis) { return unstack(x, axis); });
  define(m, "repeat", [](Tensor x, Tensor counts, OptionalInt axis) { return repeat(x, counts, axis); });
  define(m, "repeat", [](Tensor x, Int count, OptionalInt axis) { return repeat(x, count, axis); });
  define(m, "take", [](Tensor x, Tensor indices, OptionalInt axis) { return take(x, indices, axis); });
  define(m, "take_along_axis",
         [](Tensor x, Tensor indices, Int axis) { return take_along_axis(x, indices, axis); });
  for (const auto& [name, f] : Table<decltype(scatter)>{NAMED(scatter), NAMED(scatter_add)}) {
    define(m, name,
           [f = f](Tensor x, Tensor indices, Any values, Int axis) { return f(x, indices, values, axis); });
  }
}

void bind_ordering(nb::module_& m) {
  for (const auto& [name, f] : Table<decltype(sort)>{NAMED(sort), NAMED(argsort)}) {
    define(m, name, [f = f](Tensor x, Int axis, bool descending) { return f(x, axis, {descending}); });
  }
  define(m, "top_k", [](Tensor x, Int k, Int axis, bool largest) {
    const auto [values, indices] = top_k(x, k, axis, {largest});
    return Tensors{values, indices};
  });
  define(m, "searchsorted", [](Tensor x1, Tensor x2, bool right, OptionalTensor sorter) {
    return searchsorted(x1, x2, {right ? Side::Right : Side::Left, sorter});
  });
  for (const auto& [name, f] : Table<Tensors(const Tensor&)>{
           NAMED(nonzero),
           {"unique_values", [](const Tensor& x) { return Tensors{unique_values(x)}; }},
           {"unique_counts",
            [](const Tensor& x) {
              const auto [a, b] = unique_counts(x);
              return Tensors{a, b};
            }},
           {"unique_inverse",
            [](const Tensor& x) {
              const auto [a, b] = unique_inverse(x);
              return Tensors{a, b};
            }},
           {"unique_all", [](const Tensor& x) {
              const auto [a, b, c, d] = unique_all(x);
              return Tensors{a, b, c, d};
            }}}) {
    m.def(name, [f = f](Tensor x) { return interruptibly([&] { return f(x); }); });
  }
}

nn::Pair pair_of(Ints given) {
  if (given.values.empty() || given.values.size() > 2)
    throw nb::value_error("give one int, or one for the height and one for the width");
  return {given.values.front(), given.values.back()};
}

std::optional<nn::Pair> pair_of(OptionalAxes given) {
  return given ? std::optional(pair_of(*given)) : std::nullopt;
}

void bind_layers(nb::module_& m) {
  for (const auto& [name, f] :
       Table<decltype(nn::rms_norm)>{{"layer_norm", nn::layer_norm}, {"rms_norm", nn::rms_norm}}) {
    define(m, name, [f = f](Tensor x, OptionalTensor weight, OptionalTensor bias, double eps, Ints axes) {
      return f(x, {weight, bias, eps, axes});
    });
  }
  define(m, "gelu",
         [](Tensor x, bool tanh) { return nn::gelu(x, {tanh ? nn::GeluForm::Tanh : nn::GeluForm::Exact}); });
  for (const auto& [name, f] : Table<decltype(nn::conv1d)>{{"conv1d", nn::conv1d}, {"conv2d", nn::conv2d}}) {
    define(m, name,
           [f = f](Tensor x, Tensor weight, OptionalTensor bias, Ints stride, Ints padding, Ints dilation,
                   Int groups) {
             return f(x, weight, {bias, pair_of(stride), pair_of(padding), pair_of(dilation), groups});
           });
  }
  for (const auto& [name, f] : Table<decltype(nn::conv_transpose1d)>{
           {"conv_transpose1d", nn::conv_transpose1d}, {"conv_transpose2d", nn::conv_transpose2d}}) {
    define(m, name,
           [f = f](Tensor x, Tensor weight, OptionalTensor bias, Ints stride, Ints padding, Ints extra,
                   Ints dilation, Int groups) {
             return f(x, weight,
                      {bias, pair_of(stride), pair_of(padding), pair_of(extra), pair_of(dilation), groups});
           });
  }
  define(m, "max_pool2d", [](Tensor x, Ints window, OptionalAxes stride, Ints padding, Ints dilation) {
    return nn::max_pool2d(x, pair_of(window), {pair_of(stride), pair_of(padding), pair_of(dilation)});
  });
  define(m, "avg_pool2d", [](Tensor x, Ints window, OptionalAxes stride, Ints padding, bool count_padding) {
    return nn::avg_pool2d(x, pair_of(window), {pair_of(stride), pair_of(padding), count_padding});
  });
  define(m, "resize", [](Tensor x, Ints size, bool bilinear, bool corners) {
    return nn::resize(x, pair_of(size),
                      {bilinear ? nn::ResizeMode::Bilinear : nn::ResizeMode::Nearest, corners});
  });
  define(m, "attention",
         [](Tensor query, Tensor key, Tensor value, OptionalTensor mask, bool causal,
            std::optional<double> scale) { return nn::attention(query, key, value, {mask, causal, scale}); });
}

}  // namespace

void bind_operations(nb::module_& module) {
  bind_elementwise(module);
  bind_creation(module);
  bind_totals(module);
  bind_manipulation(module);
  bind_ordering(module);
  bind_layers(module);
}

}  // namespace vkfuse::python
