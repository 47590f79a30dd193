// The class `Tensor`: its attributes, operators and indexing. vkfuse/_tensor.py adds the other methods.

#include <string>

#include "bindings/python/core/exchange.hpp"

namespace vkfuse::python {
namespace {

using Binary = Tensor (*)(TensorOrScalar, TensorOrScalar);
using InPlace = Tensor& (*)(Tensor&, TensorOrScalar);

std::int64_t to_index(nb::handle object) {
  const Py_ssize_t index = PyNumber_AsSsize_t(object.ptr(), nullptr);
  if (index == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return index;
}

Subscript subscript_of(nb::handle item, const Tensor& x) {
  PyObject* raw = item.ptr();
  if (PyLong_CheckExact(raw)) return to_index(item);
  if (item.is_none()) return newaxis;
  if (raw == Py_Ellipsis) return ellipsis;
  if (nb::isinstance<Tensor>(item)) return nb::cast<Tensor>(item);
  if (PySlice_Check(raw)) {
    const auto bound = [](nb::handle given) {
      return given.is_none() ? std::nullopt : std::optional(to_index(given));
    };
    const auto* slice = reinterpret_cast<PySliceObject*>(raw);
    return Slice{bound(slice->start), bound(slice->stop), bound(slice->step).value_or(1)};
  }
  if (PyBool_Check(raw) || nb::hasattr(item, "__len__") || nb::hasattr(item, "__array__")) {
    const HostArray array = host_array(item);
    const bool narrow = array.size() == 0 ? PyList_Check(raw) : !x.device().supports(array.dtype());
    return to_tensor(item, narrow ? int32 : array.dtype(), x.device());
  }
  if (PyIndex_Check(raw) != 0) return to_index(item);
  throw nb::index_error("an index must be an int, a slice, ..., None, or a tensor of integers or bools");
}

std::vector<Subscript> key_of(nb::handle key, const Tensor& x) {
  if (!PyTuple_Check(key.ptr())) return {subscript_of(key, x)};
  std::vector<Subscript> subscripts;
  for (const nb::handle item : nb::borrow<nb::tuple>(key)) subscripts.push_back(subscript_of(item, x));
  return subscripts;
}

// The library may release the GIL, so it changes a copy of the handle.
template <class Change>
void rebind(Tensor& x, Change change) {
  Tensor changed = x;
  {
    const Call call;
    change(changed);
  }
  x = std::move(changed);
}

template <Binary Function>
Tensor& keeping_type(Tensor& x, TensorOrScalar other) {
  Tensor result = Function(x, other);
  if (result.dtype() != x.dtype() || result.shape() != x.shape()) {
    throw Error(result.dtype() != x.dtype() ? ErrorCode::InvalidType : ErrorCode::InvalidArgument,
                "an in-place operator cannot change a tensor's type or shape; use the plain operator and "
                "assign its result");
  }
  return x = std::move(result);
}

void bind_operator(nb::class_<Tensor>& tensor, const std::string& name, Binary function,
                   InPlace in_place = nullptr) {
  define(
      tensor, ("__" + name + "__").c_str(),
      [function](Tensor x, const Operand& other) { return function(x, other); }, nb::is_operator());
  if (in_place == nullptr) return;
  define(
      tensor, ("__r" + name + "__").c_str(),
      [function](Tensor x, const Operand& other) { return function(other, x); }, nb::is_operator());
  tensor.def(("__i" + name + "__").c_str(),
             [in_place](nb::handle_t<Tensor> self, const Operand& other) {
               rebind(nb::cast<Tensor&>(self), [&](Tensor& x) { in_place(x, other); });
               return nb::borrow(self);
             },
             nb::is_operator());
}

}  // namespace

void bind_tensor(nb::module_& module) {
  nb::class_<Tensor> tensor(module, "Tensor", nb::type_slots(kBufferSlots.data()),
                            nb::is_weak_referenceable(),
                            "An array on a device, whose operations are recorded and fused.");
  tensor.def_prop_ro("shape", [](const Tensor& x) { return to_tuple(x.shape()); })
      .def_prop_ro("dtype", &Tensor::dtype)
      .def_prop_ro("device", &Tensor::device)
      .def_prop_ro("ndim", &Tensor::ndim)
      .def_prop_ro("size", &Tensor::size)
      .def("__copy__", [](const Tensor& x) { return x; })
      .def("__repr__", [](Tensor x) { return interruptibly([&] { return to_string(x); }); })
      .def(
          "__getitem__",
          [](Tensor x, nb::handle key) {
            const std::vector<Subscript> subscripts = key_of(key, x);
            return interruptibly([&] { return getitem(x, subscripts); });
          },
          nb::arg().none())
      .def(
          "__setitem__",
          [](Tensor& x, nb::handle key, nb::handle value) {
            const std::vector<Subscript> subscripts = key_of(key, x);
            Operand operand;
            if (!parse(value, operand)) operand.tensor = to_tensor(value, x.dtype(), x.device());
            rebind(x, [&](Tensor& changed) { setitem(changed, subscripts, operand); });
          },
          nb::arg().none(), nb::arg());

  bind_operator(tensor, "add", add, operator+=);
  bind_operator(tensor, "sub", subtract, operator-=);
  bind_operator(tensor, "mul", multiply, operator*=);
  bind_operator(tensor, "truediv", divide, operator/=);
  bind_operator(tensor, "floordiv", floor_divide, keeping_type<floor_divide>);
  bind_operator(tensor, "mod", remainder, operator%=);
  bind_operator(tensor, "pow", pow, keeping_type<pow>);
  bind_operator(tensor, "and", bitwise_and, operator&=);
  bind_operator(tensor, "or", bitwise_or, operator|=);
  bind_operator(tensor, "xor", bitwise_xor, operator^=);
  bind_operator(tensor, "lshift", bitwise_left_shift, operator<<=);
  bind_operator(tensor, "rshift", bitwise_right_shift, operator>>=);
  bind_operator(tensor, "eq", equal);
  bind_operator(tensor, "ne", not_equal);
  bind_operator(tensor, "lt", less);
  bind_operator(tensor, "le", less_equal);
  bind_operator(tensor, "gt", greater);
  bind_operator(tensor, "ge", greater_equal);
  using Unary = Tensor (*)(const Tensor&);
  for (const auto& [name, function] : {std::pair<const char*, Unary>{"__neg__", negative},
                                       {"__pos__", positive},
                                       {"__abs__", abs},
                                       {"__invert__", bitwise_invert}}) {
    define(tensor, name, [function = function](Tensor x) { return function(x); });
  }
  define(tensor, "__matmul__", [](Tensor x, Tensor other) { return matmul(x, other); }, nb::is_operator());
}

}  // namespace vkfuse::python
