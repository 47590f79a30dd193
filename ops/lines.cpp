#include "ops/lines.hpp"

#include <array>

#include "ops/apply.hpp"
#include "ops/views.hpp"

namespace vkfuse::detail {

Shape folded_around(const Shape& shape, std::size_t axis) {
  Shape folded = {1, shape[axis], 1};
  for (std::size_t k = 0; k < shape.size(); ++k) {
    if (k != axis) folded[k < axis ? 0 : 2] *= shape[k];
  }
  return folded;
}

Tensor padded(const char* name, const Tensor& x, std::size_t axis, PadWidth width, Scalar fill_value) {
  const Value& value = Access::value(name, x);
  const Shape shape = with_length(value.shape, axis, width.first + value.shape[axis] + width.second);
  if (value.size == 0) return fill(name, *value.runtime, shape, fill_value, value.dtype);
  std::array<std::int64_t, max_rank> leading{};
  leading[axis] = width.first;
  const std::array arguments = {Argument{.value = &value}, encode(name, fill_value, value.dtype)};
  return record(name, *value.runtime, Op::Pad, value.dtype, shape, arguments,
                std::span(leading).first(shape.size()));
}

Tensor successors(const char* name, const Tensor& x, std::size_t axis, Scalar fill_value) {
  if (x.size() == 0) return x;
  return padded(name, sliced_along(name, x, axis, {.start = 1}), axis, {0, 1}, fill_value);
}

}  // namespace vkfuse::detail
