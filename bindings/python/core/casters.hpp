#pragma once

// How Python's numbers and tuples become the library's arguments.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <filesystem>
#include <optional>

#include "bindings/python/core/call.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::python {

/// A bool, an int or a float, NumPy's too.
struct Number {
  Scalar value = false;
  operator Scalar() const { return value; }
};

/// A tensor or a number.
struct Operand {
  std::optional<Tensor> tensor;
  Scalar number = false;
  operator TensorOrScalar() const { return tensor ? TensorOrScalar(*tensor) : TensorOrScalar(number); }
};

/// An int, or a tuple or list of them.
struct Integers {
  std::vector<std::int64_t> values;
  operator Shape() const { return Shape(values); }
  operator Axes() const { return {values}; }
};

// These set no Python error.
bool parse(nb::handle object, Number& number) noexcept;
bool parse(nb::handle object, Operand& operand) noexcept;
bool parse(nb::handle object, Integers& integers) noexcept;

using OptionalAxes = const std::optional<Integers>&;
using OptionalDType = std::optional<DType>;
using OptionalDevice = const std::optional<Device>&;
using OptionalTensor = const std::optional<Tensor>&;
using Tensors = std::vector<Tensor>;

inline Axes axes_of(OptionalAxes axes) { return axes ? Axes(axes->values) : Axes::all(); }
inline Device device_or_default(OptionalDevice device) { return device ? *device : default_device(); }
nb::tuple to_tuple(const Shape& shape);
/// From the arguments of Python's `Device`.
DeviceOptions device_options(std::optional<std::string> name, std::optional<bool> fusion,
                             std::optional<std::uint64_t> budget, std::optional<std::filesystem::path> cache,
                             const std::optional<std::string>& emulate, std::optional<bool> verify,
                             std::optional<bool> autotune);
/// Calls a Python function from a list of tensors to a list of tensors.
TensorFunction tensor_function(nb::object callable);

// Each binds one part of the module.
void bind_devices(nb::module_& module);
void bind_tensor(nb::module_& module);
void bind_exchange(nb::module_& module);
void bind_operations(nb::module_& module);
void bind_programs(nb::module_& module);
void bind_chunked(nb::module_& module);
void bind_training(nb::module_& module);

}  // namespace vkfuse::python

namespace nanobind::detail {

template <class Parsed>
struct parsing_caster {  // NOLINT(readability-identifier-naming): as nanobind names them
  static constexpr auto kName =
      const_name<std::is_same_v<Parsed, vkfuse::python::Integers>>("int | tuple", "int | float") +
      const_name<std::is_same_v<Parsed, vkfuse::python::Operand>>(" | Tensor", "");
  NB_TYPE_CASTER(Parsed, kName)
  bool from_python(handle object, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    value = {};  // one caster serves all the items of a list
    return parse(object, value);
  }
};
template <>
struct type_caster<vkfuse::python::Number> : parsing_caster<vkfuse::python::Number> {};
template <>
struct type_caster<vkfuse::python::Operand> : parsing_caster<vkfuse::python::Operand> {};
template <>
struct type_caster<vkfuse::python::Integers> : parsing_caster<vkfuse::python::Integers> {};

}  // namespace nanobind::detail
