#include "backends/reference/array.hpp"

#include <cstring>

namespace vkfuse::detail::reference {
namespace {

template <class T>
T load(const std::byte* address) {
  T element;
  std::memcpy(&element, address, sizeof(T));
  return element;
}

template <class T>
void store(std::byte* address, T element) {
  std::memcpy(address, &element, sizeof(T));
}

// A double that rounds to a 16-bit float as the number itself would. The bits that a double has no room for
// are folded into one, since rounding them away could make a tie of what was just above one.
double sticky(Unsigned number) {
  constexpr Unsigned kLost = 0x7FF;
  if (number >> 53U != 0 && (number & kLost) != 0) number = (number & ~kLost) | (kLost + 1);
  return static_cast<double>(number);
}
double sticky(Signed number) {
  const auto bits = static_cast<Unsigned>(number);
  return number < 0 ? -sticky(0 - bits) : sticky(bits);
}
double sticky(Real number) { return number; }

}  // namespace

Array broadcast(const Array& x, const Shape& shape) {
  Array view{.dtype = x.dtype, .shape = shape, .layout = {.offset = x.layout.offset}, .data = x.data};
  const std::size_t leading = shape.size() - x.shape.size();
  for (std::size_t axis = 0; axis < x.shape.size(); ++axis) {
    if (x.shape[axis] != 1) view.layout.strides[leading + axis] = x.layout.strides[axis];
  }
  return view;
}

Array permute(const Array& x, Attributes order) {
  Array view = x;
  for (std::size_t axis = 0; axis < order.size(); ++axis) {
    const auto source = static_cast<std::size_t>(order[axis]);
    view.shape[axis] = x.shape[source];
    view.layout.strides[axis] = x.layout.strides[source];
  }
  return view;
}

Array block(const Array& x, const Shape& shape, Attributes first, Attributes steps) {
  Array view = x;
  view.shape = shape;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    view.layout.offset += first[axis] * x.layout.strides[axis];
    if (!steps.empty()) view.layout.strides[axis] *= steps[axis];
  }
  return view;
}

void copy(const Array& from, const Array& to) {
  const auto bytes = static_cast<std::size_t>(info(to.dtype).bytes);
  Cursor in(from);
  Cursor out(to);
  for (std::int64_t left = element_count(to.shape); left > 0; --left) {
    std::memcpy(out.next(), in.next(), bytes);
  }
}

template <class Number>
Number Cursor::read() {
  const std::byte* const at = next();
  switch (array_.dtype) {
    case DType::Bool:
    case DType::UInt8: return static_cast<Number>(load<std::uint8_t>(at));
    case DType::UInt16: return static_cast<Number>(load<std::uint16_t>(at));
    case DType::UInt32: return static_cast<Number>(load<std::uint32_t>(at));
    case DType::UInt64: return static_cast<Number>(load<std::uint64_t>(at));
    case DType::Int8: return static_cast<Number>(load<std::int8_t>(at));
    case DType::Int16: return static_cast<Number>(load<std::int16_t>(at));
    case DType::Int32: return static_cast<Number>(load<std::int32_t>(at));
    case DType::Int64: return static_cast<Number>(load<std::int64_t>(at));
    case DType::Float16: return static_cast<Number>(static_cast<float>(load<Float16>(at)));
    case DType::BFloat16: return static_cast<Number>(static_cast<float>(load<BFloat16>(at)));
    case DType::Float32: return static_cast<Number>(load<float>(at));
    case DType::Float64: return static_cast<Number>(load<double>(at));
  }
  return 0;
}

template <class Number>
void Cursor::write(Number number) {
  std::byte* const at = next();
  switch (array_.dtype) {
    case DType::Bool: return store<std::uint8_t>(at, number != 0 ? 1 : 0);
    case DType::UInt8: return store(at, static_cast<std::uint8_t>(number));
    case DType::UInt16: return store(at, static_cast<std::uint16_t>(number));
    case DType::UInt32: return store(at, static_cast<std::uint32_t>(number));
    case DType::UInt64: return store(at, static_cast<std::uint64_t>(number));
    case DType::Int8: return store(at, static_cast<std::int8_t>(number));
    case DType::Int16: return store(at, static_cast<std::int16_t>(number));
    case DType::Int32: return store(at, static_cast<std::int32_t>(number));
    case DType::Int64: return store(at, static_cast<std::int64_t>(number));
    case DType::Float16: return store(at, Float16(sticky(number)));
    case DType::BFloat16: return store(at, BFloat16(sticky(number)));
    case DType::Float32: return store(at, static_cast<float>(number));
    case DType::Float64: return store(at, static_cast<double>(number));
  }
}

std::byte* Cursor::next() {
  std::byte* const element = array_.data + (offset_ * info(array_.dtype).bytes);
  for (std::size_t axis = array_.shape.size(); axis-- > 0;) {
    offset_ += array_.layout.strides[axis];
    if (++index_[axis] < array_.shape[axis]) break;
    offset_ -= index_[axis] * array_.layout.strides[axis];
    index_[axis] = 0;
  }
  return element;
}

template Real Cursor::read();
template Signed Cursor::read();
template Unsigned Cursor::read();
template void Cursor::write(Real);
template void Cursor::write(Signed);
template void Cursor::write(Unsigned);

}  // namespace vkfuse::detail::reference
