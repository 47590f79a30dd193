#include "bindings/python/core/exchange.hpp"

#include <nanobind/ndarray.h>

#include <algorithm>
#include <cstring>
#include <string_view>

namespace vkfuse::python {
namespace {

using Bytes = std::vector<std::byte>;
using Code = nb::dlpack::dtype_code;

struct Spelling {
  const char* format;  // of the buffer protocol
  Code code;
};
// In the order of `DType`.
constexpr std::array<Spelling, 13> kSpellings = {{{"?", Code::Bool},
                                                  {"b", Code::Int},
                                                  {"h", Code::Int},
                                                  {"i", Code::Int},
                                                  {"l", Code::Int},
                                                  {"B", Code::UInt},
                                                  {"H", Code::UInt},
                                                  {"I", Code::UInt},
                                                  {"L", Code::UInt},
                                                  {"e", Code::Float},
                                                  {nullptr, Code::Bfloat},
                                                  {"f", Code::Float},
                                                  {"d", Code::Float}}};
static_assert(sizeof(long) == 8);

const Spelling& spelling_of(DType dtype) { return kSpellings.at(static_cast<std::size_t>(dtype)); }

std::optional<DType> type_of(Code code, std::size_t bytes) {
  for (std::size_t number = 0; number < kSpellings.size(); ++number) {
    if (kSpellings[number].code == code && itemsize(static_cast<DType>(number)) == bytes)
      return static_cast<DType>(number);
  }
  return std::nullopt;
}

HostArray owning(Bytes bytes, DType dtype, const Shape& shape) {
  const auto owner = std::make_shared<const Bytes>(std::move(bytes));
  return {*owner, dtype, shape, owner};
}

// Someone else's elements, with strides in bytes.
struct Strided {
  const std::byte* data = nullptr;
  DType dtype = float32;
  Shape shape;
  std::array<std::int64_t, max_rank> strides{};
  bool swapped = false;

  [[nodiscard]] HostArray to_array(std::shared_ptr<const void> owner) const {
    auto bytes = static_cast<std::int64_t>(itemsize(dtype));
    bool dense = !swapped;
    for (std::size_t axis = shape.size(); axis-- > 0; bytes *= shape[axis])
      dense &= shape[axis] == 1 || strides[axis] == bytes;
    if (dense || bytes == 0) return {{data, static_cast<std::size_t>(bytes)}, dtype, shape, std::move(owner)};
    Bytes copy(static_cast<std::size_t>(bytes));
    gather(data, 0, copy.data());
    return owning(std::move(copy), dtype, shape);
  }

  std::byte* gather(const std::byte* from, std::size_t axis, std::byte* to) const {
    if (axis == shape.size())
      return swapped ? std::reverse_copy(from, from + itemsize(dtype), to)
                     : std::copy_n(from, itemsize(dtype), to);
    for (std::int64_t k = 0; k < shape[axis]; ++k) to = gather(from + (k * strides[axis]), axis + 1, to);
    return to;
  }
};

HostArray from_buffer(nb::handle object) {
  nb::object memory = nb::steal(PyMemoryView_FromObject(object.ptr()));
  if (!memory.is_valid()) throw nb::python_error();
  const Py_buffer& view = *PyMemoryView_GET_BUFFER(memory.ptr());
  const std::string_view format = view.format;
  const std::string_view letter = format.substr(std::min(format.find_first_not_of("@=<>!"), format.size()));
  std::optional<DType> dtype;
  for (const auto& [letters, code] :
       {std::pair{"?", Code::Bool}, {"bhilqn", Code::Int}, {"BHILQN", Code::UInt}, {"efd", Code::Float}}) {
    if (letter.size() == 1 && std::string_view(letters).find(letter) != std::string_view::npos)
      dtype = type_of(code, view.itemsize);
  }
  if (!dtype || view.suboffsets != nullptr) {
    throw nb::type_error(("asarray: no tensor holds elements of the format '" + std::string(format) +
                          "'; there are only real numbers and bools")
                             .c_str());
  }
  Strided strided{.data = static_cast<const std::byte*>(view.buf),
                  .dtype = *dtype,
                  .swapped = format[0] == '>' || format[0] == '!'};
  for (int axis = 0; axis < view.ndim; ++axis) {
    strided.shape.push_back(view.shape[axis]);
    strided.strides[axis] = view.strides[axis];
  }
  return strided.to_array(hold(std::move(memory)));
}

HostArray from_dlpack(nb::handle object) {
  const nb::object capsule = nb::module_::import_("vkfuse._tensor").attr("host_capsule")(object);
  nb::ndarray<nb::ro, nb::device::cpu> array;
  const bool imported = nb::try_cast(capsule, array, false) && array.dtype().lanes == 1;
  const std::optional<DType> dtype =
      imported ? type_of(static_cast<Code>(array.dtype().code), array.dtype().bits / 8) : std::nullopt;
  if (!dtype)
    throw nb::type_error(
        "from_dlpack: the array must hold real numbers or bools, where the host can read them");
  Strided strided{.data = static_cast<const std::byte*>(array.data()), .dtype = *dtype};
  for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
    strided.shape.push_back(static_cast<std::int64_t>(array.shape(axis)));
    strided.strides[axis] = array.stride(axis) * static_cast<std::int64_t>(itemsize(*dtype));
  }
  // Letting go of it needs the GIL, which a holder that is a Python object sees to.
  const nb::capsule owner(new auto(array),
                          [](void* held) noexcept { delete static_cast<decltype(array)*>(held); });
  return strided.to_array(hold(owner));
}

// Python's numbers, in nested sequences.
class Nested {
 public:
  explicit Nested(nb::handle object) { visit(object, 0); }

  [[nodiscard]] HostArray to_array(OptionalDType wanted) const {
    DType dtype = reals_ || numbers_.empty() ? float32 : bool_;
    if (integers_ && !reals_) dtype = int32;
    dtype = wanted.value_or(dtype);
    const std::size_t size = itemsize(dtype);
    Bytes bytes(numbers_.size() * size);
    for (std::size_t k = 0; k < numbers_.size(); ++k) encode(numbers_[k], dtype, &bytes[k * size]);
    return owning(std::move(bytes), dtype, shape_);
  }

 private:
  void visit(nb::handle object, std::size_t depth) {
    PyObject* raw = object.ptr();
    const bool number = PyFloat_Check(raw) || PyLong_Check(raw);
    if (!number && !PyList_Check(raw) && !PyTuple_Check(raw)) return visit(plain(object), depth);
    const std::int64_t length = number ? 0 : PySequence_Fast_GET_SIZE(raw);
    if (!number && !shaped_) shape_.push_back(length);
    shaped_ |= length == 0;
    if (number ? depth != shape_.size() : depth >= shape_.size() || shape_[depth] != length) {
      throw nb::value_error("asarray: the nested sequences have different lengths");
    }
    if (!number) {
      for (const nb::handle item : nb::tuple(object)) visit(item, depth + 1);
      return;
    }
    reals_ |= PyFloat_Check(raw);
    integers_ |= !PyBool_Check(raw);
    numbers_.push_back(nb::borrow(object));
  }

  static nb::object plain(nb::handle object) {
    if (PyRange_Check(object.ptr())) return nb::list(object);
    if (nb::isinstance<Tensor>(object) && detail::is_differentiated(nb::cast<Tensor>(object))) {
      throw nb::type_error(
          "asarray: a tensor in a list is read as numbers, which loses its gradient; use stack");
    }
    if (nb::hasattr(object, "tolist")) {
      nb::object listed = object.attr("tolist")();
      if (!nb::hasattr(listed, "tolist")) return listed;
    }
    throw nb::type_error(
        ("asarray: cannot make a tensor of " + std::string(Py_TYPE(object.ptr())->tp_name)).c_str());
  }

  static void encode(nb::handle number, DType dtype, std::byte* to) {
    const auto put = [&](auto element) { std::memcpy(to, &element, itemsize(dtype)); };
    if (dtype == bool_) return put(PyObject_IsTrue(number.ptr()) != 0);
    if (isdtype(dtype, DTypeKind::RealFloating)) {
      const auto real = static_cast<double>(nb::float_(number));
      if (dtype == float16) return put(Float16(real));
      if (dtype == bfloat16) return put(BFloat16(real));
      return dtype == float32 ? put(static_cast<float>(real)) : put(real);
    }
    const nb::int_ integer(number);
    if (integer < nb::int_(iinfo(dtype).min) || integer > nb::int_(iinfo(dtype).max)) {
      PyErr_Format(PyExc_OverflowError, "asarray: %R does not fit %s; give a wider dtype", number.ptr(),
                   std::string(to_string(dtype)).c_str());
      throw nb::python_error();
    }
    put(PyLong_AsUnsignedLongLongMask(integer.ptr()));
  }

  Shape shape_;
  bool shaped_ = false;
  bool integers_ = false;
  bool reals_ = false;
  std::vector<nb::object> numbers_;
};

// A copy of a `Tensor` or a `HostArray`, for a consumer to keep.
struct Exported {
  explicit Exported(nb::handle object) {
    const auto read = [&](const auto array) {
      dtype = array.dtype();
      shape = array.shape();
      size = static_cast<std::size_t>(array.size()) * itemsize(dtype);
      bytes = std::make_unique_for_overwrite<std::byte[]>(size);
      interruptibly([&] { array.copy_to({bytes.get(), size}); });
    };
    if (nb::isinstance<Tensor>(object)) {
      read(nb::cast<Tensor>(object));
    } else {
      read(nb::cast<HostArray>(object));
    }
  }

  DType dtype = float32;
  Shape shape;
  std::size_t size = 0;
  std::unique_ptr<std::byte[]> bytes;
  std::array<Py_ssize_t, max_rank> lengths{};
  std::array<Py_ssize_t, max_rank> strides{};
};

void fill_buffer(nb::handle object, Py_buffer& view, int flags) {
  const char* format = spelling_of(nb::cast<DType>(object.attr("dtype"))).format;
  if (format == nullptr)
    throw nb::type_error(
        "NumPy and the buffer protocol have no bfloat16; convert it with astype, or use DLPack");
  if ((flags & PyBUF_WRITABLE) != 0) throw nb::buffer_error("a tensor's buffer is a read-only copy");
  auto copy = std::make_unique<Exported>(object);
  auto stride = static_cast<Py_ssize_t>(itemsize(copy->dtype));
  view = {.buf = copy->bytes.get(),
          .len = static_cast<Py_ssize_t>(copy->size),
          .itemsize = stride,
          .readonly = 1,
          .ndim = 1};
  for (std::size_t axis = copy->shape.size(); axis-- > 0; stride *= copy->shape[axis]) {
    copy->lengths[axis] = copy->shape[axis];
    copy->strides[axis] = stride;
  }
  if ((flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS && copy->shape.size() > 1)
    throw nb::buffer_error("a tensor's buffer is row-major");
  if ((flags & PyBUF_FORMAT) != 0)
    view.format = const_cast<char*>(format);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  if ((flags & PyBUF_ND) != 0) view.ndim = static_cast<int>(copy->shape.size());
  if ((flags & PyBUF_ND) != 0) view.shape = copy->lengths.data();
  if ((flags & PyBUF_STRIDES) == PyBUF_STRIDES) view.strides = copy->strides.data();
  view.obj = Py_NewRef(object.ptr());
  view.internal = copy.release();
}

int get_buffer(PyObject* object, Py_buffer* view, int flags) noexcept {
  view->obj = nullptr;
  try {
    // Through nanobind, which turns exceptions into Python's.
    nb::cpp_function([&] { fill_buffer(object, *view, flags); })();
    return 0;
  } catch (nb::python_error& error) {
    if (error.matches(PyExc_KeyboardInterrupt)) {  // NumPy ignores an error here, and tries `__array__`
      PyErr_SetInterrupt();
      PyErr_SetString(PyExc_BufferError, "the wait for the tensor was interrupted");
    } else {
      error.restore();
    }
    return -1;
  }
}

void release_buffer(PyObject* /*object*/, Py_buffer* view) noexcept {
  delete static_cast<Exported*>(view->internal);
}

nb::object to_dlpack(nb::handle object) {
  auto* copy = new Exported(object);
  const nb::capsule owner(copy, [](void* held) noexcept { delete static_cast<Exported*>(held); });
  const std::vector<std::size_t> shape(copy->shape.begin(), copy->shape.end());
  const nb::dlpack::dtype dtype{static_cast<std::uint8_t>(spelling_of(copy->dtype).code),
                                static_cast<std::uint8_t>(8 * itemsize(copy->dtype)), 1};
  return nb::ndarray<nb::array_api>(copy->bytes.get(), shape.size(), shape.data(), owner, nullptr, dtype,
                                    nb::device::cpu::value)
      .cast();
}

}  // namespace

const std::array<PyType_Slot, 3> kBufferSlots = {
    {{Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer)},
     {Py_bf_releasebuffer, reinterpret_cast<void*>(release_buffer)},
     {0, nullptr}}};

HostArray host_array(nb::handle object, OptionalDType dtype) {
  if (nb::isinstance<HostArray>(object)) return nb::cast<HostArray>(object);
  if (PyObject_CheckBuffer(object.ptr()) != 0 && !nb::isinstance<Tensor>(object)) return from_buffer(object);
  if (nb::hasattr(object, "__dlpack__")) return from_dlpack(object);
  if (nb::hasattr(object, "__array__")) return from_buffer(object.attr("__array__")());
  return Nested(object).to_array(dtype);
}

Tensor to_tensor(nb::handle object, OptionalDType dtype, const Device& device) {
  const HostArray array = host_array(object, dtype);
  const Call call;
  if (!dtype || dtype == array.dtype()) return array.to_tensor(device);
  if (device.supports(array.dtype())) return astype(array.to_tensor(device), *dtype);
  return to_device(astype(array.to_tensor(Device::open({.name = "reference"})), *dtype), device);
}

void bind_exchange(nb::module_& module) {
  nb::class_<HostArray>(module, "HostArray", nb::type_slots(kBufferSlots.data()),
                        "A read-only array on the host or in a file. asarray, NumPy's too, reads it.")
      .def_prop_ro("shape", [](const HostArray& array) { return to_tuple(array.shape()); })
      .def_prop_ro("dtype", &HostArray::dtype)
      .def("__repr__", [](const HostArray& array) {
        return "HostArray(" + std::string(to_string(array.dtype())) + to_string(array.shape()) + ")";
      });
  module.def("asarray", [](nb::handle object, OptionalDType dtype, OptionalDevice device) {
    return to_tensor(object, dtype, device_or_default(device));
  });
  module.def("from_bytes", [](const nb::bytes& bytes, DType dtype, const Integers& shape) {
    return asarray({static_cast<const std::byte*>(bytes.data()), bytes.size()}, dtype, shape);
  });
  module.def("to_dlpack", to_dlpack);
}

}  // namespace vkfuse::python
