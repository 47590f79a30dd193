#include "bindings/python/core/casters.hpp"

#include <string_view>

namespace vkfuse::python {
namespace {

bool succeeded() {
  if (PyErr_Occurred() == nullptr) return true;
  PyErr_Clear();
  return false;
}

// An int that no 64 bits hold can still meet a float tensor.
Scalar from_int(PyObject* integer) {
  int overflow = 0;
  const long long small = PyLong_AsLongLongAndOverflow(integer, &overflow);
  if (overflow == 0) return small;
  const unsigned long long large = PyLong_AsUnsignedLongLong(integer);
  return succeeded() ? Scalar(large) : Scalar(PyLong_AsDouble(integer));
}

bool append_index(nb::handle object, std::vector<std::int64_t>& values) {
  if (PyBool_Check(object.ptr()) || PyIndex_Check(object.ptr()) == 0) return false;
  values.push_back(PyNumber_AsSsize_t(object.ptr(), nullptr));
  return succeeded();
}

}  // namespace

bool parse(nb::handle object, Number& number) noexcept {
  PyObject* raw = object.ptr();
  if (PyFloat_Check(raw)) {
    number.value = PyFloat_AS_DOUBLE(raw);
  } else if (PyBool_Check(raw)) {
    number.value = raw == Py_True;
  } else if (PyLong_Check(raw)) {
    number.value = from_int(raw);
    return succeeded();
  } else {
    const std::string_view type = Py_TYPE(raw)->tp_name;
    if (!type.starts_with("numpy.") || PyObject_HasAttrString(raw, "__len__") != 0) return false;
    const nb::object item = nb::steal(PyObject_CallMethod(raw, "item", nullptr));
    return succeeded() && !item.type().is(object.type()) && parse(item, number);
  }
  return true;
}

bool parse(nb::handle object, Operand& operand) noexcept {
  if (Number number; !nb::isinstance<Tensor>(object)) {
    if (!parse(object, number)) return false;
    operand.number = number;
  } else {
    if (!nb::inst_ready(object)) return false;
    operand.tensor = *nb::inst_ptr<Tensor>(object);
  }
  return true;
}

bool parse(nb::handle object, Integers& integers) noexcept {
  if (!PyTuple_Check(object.ptr()) && !PyList_Check(object.ptr()))
    return append_index(object, integers.values);
  for (Py_ssize_t k = 0; k < PySequence_Fast_GET_SIZE(object.ptr()); ++k) {
    if (!append_index(nb::borrow(PySequence_Fast_GET_ITEM(object.ptr(), k)), integers.values)) return false;
  }
  return true;
}

TensorFunction tensor_function(nb::object callable) {
  return [held = hold(std::move(callable))](std::span<const Tensor> arguments) {
    const Callback callback;
    return nb::cast<Tensors>(nb::handle(held.get())(Tensors(arguments.begin(), arguments.end())));
  };
}

nb::tuple to_tuple(const Shape& shape) {
  auto tuple = nb::steal<nb::tuple>(PyTuple_New(std::ssize(shape)));
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    PyTuple_SET_ITEM(tuple.ptr(), static_cast<Py_ssize_t>(axis), PyLong_FromLongLong(shape[axis]));
  }
  return tuple;
}

}  // namespace vkfuse::python
