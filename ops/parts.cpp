#include "ops/parts.hpp"

#include <algorithm>
#include <array>

#include "ops/views.hpp"
#include "runtime/record.hpp"
#include "runtime/runtime.hpp"

namespace vkfuse::detail {

std::int64_t room_for(const char* name, const Tensor& x, DType dtype) {
  return std::min(Access::value(name, x).runtime->limits().max_tensor_bytes / info(dtype).bytes,
                  kMaxElements);
}

void check_result(const char* name, const Tensor& x, DType dtype, const Shape& shape) {
  check_fits(name, *Access::value(name, x).runtime,
             {.shape = shape, .size = element_count(shape), .dtype = dtype});
}

std::int64_t middle_of(std::int64_t length) {
  return length < 4 * kStorageGranule ? length / 2 : round_up(length / 2, kStorageGranule);
}

Tensor in_halves(const char* name, const Shape& shape,
                 absl::FunctionRef<Tensor(std::size_t axis, const Slice& half)> make) {
  const auto axis = static_cast<std::size_t>(std::ranges::max_element(shape) - shape.begin());
  const std::int64_t middle = middle_of(shape[axis]);
  const std::array halves = {make(axis, {0, middle}), make(axis, {middle, shape[axis]})};
  return joined(name, halves, static_cast<std::int64_t>(axis));
}

}  // namespace vkfuse::detail
