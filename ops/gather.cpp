#include "ops/gather.hpp"

#include <array>
#include <limits>
#include <utility>

#include "ops/axes.hpp"
#include "ops/composer.hpp"
#include "ops/lines.hpp"
#include "ops/views.hpp"
#include "runtime/faults.hpp"
#include "vkfuse/indexing.hpp"

namespace vkfuse {

using namespace detail;

namespace {

using Int32 = std::numeric_limits<std::int32_t>;

/// One uint32: the greatest of `codes`.
Tensor witness(const char* name, const Tensor& codes) {
  const Value& value = Access::value(name, codes);
  const Tensor zero =
      upload(name, *value.runtime, uint32, {}, std::array<std::byte, sizeof(std::uint32_t)>{});
  const std::array arguments = {Argument{.value = &Access::value(name, zero)}, Argument{.value = &value}};
  return record(name, *value.runtime, Op::Witness, uint32, {}, arguments);
}

}  // namespace

namespace detail {

Tensor saturated(const char* name, const Tensor& integers) {
  const DType dtype = Access::value(name, integers).dtype;
  require_kind(name, dtype, kIntegral);
  Tensor within = integers;
  if (fit(std::int64_t{Int32::max()} + 1, dtype) == Fit::Within)
    within = binary(name, Op::Minimum, within, Int32::max());
  if (lowest(dtype) < Int32::min()) within = binary(name, Op::Maximum, within, Int32::min());
  return cast(name, within, int32);
}

Tensor checked_indices(const char* name, const Tensor& indices, std::int64_t length) {
  const Composer op(name);
  Tensor given = saturated(name, indices);
  if (given.size() == 0) return given;
  if (length == 0) {
    fail(ErrorCode::OutOfRange, name, ": the axis is empty, so the indices of shape ", given.shape(),
         " are all out of range");
  }
  if (length > Int32::max()) {
    fail(ErrorCode::Unsupported, name, ": an axis of length ", length,
         " is too long for int32 indices; work on it in parts");
  }
  const Tensor from_start = op.where(op.less(given, 0), op.add(given, length), given);
  const Tensor inside = op.less(bitcast(name, from_start, uint32), length);
  // Index 0 is always inside, so a code of 0 can mean that nothing is wrong.
  Tensor flag = witness(name, op.where(inside, 0, bitcast(name, given, uint32)));
  Tensor checked = op.where(inside, from_start, -1);
  attach_fault(checked, name, std::move(flag), length);
  return checked;
}

Tensor gather(const char* name, const Tensor& x, const Tensor& indices, std::size_t axis) {
  const Value& from = Access::value(name, x);
  const Value& at = Access::value(name, indices);
  const Shape shape = broadcast_shapes(name, with_length(from.shape, axis, 1), at.shape);
  const std::array arguments = {Argument{.value = &from}, Argument{.value = &at}};
  const std::array attributes = {static_cast<std::int64_t>(axis)};
  return record(name, *from.runtime, Op::Gather, from.dtype, shape, arguments, attributes);
}

Tensor laid_along(const char* name, const Tensor& indices, std::size_t axis, std::size_t rank) {
  Shape shape;
  for (std::size_t k = 0; k < rank; ++k) shape.push_back(k == axis ? indices.size() : 1);
  return reshaped(name, indices, shape);
}

Tensor taken(const char* name, const Tensor& x, const Tensor& indices, std::size_t axis) {
  if (x.ndim() - 1 + indices.ndim() > max_rank) {
    fail(ErrorCode::InvalidArgument, name, ": indexing ", x.shape(), " by ", indices.shape(),
         " would give more than the ", max_rank, " axes that a tensor can have");
  }
  Shape shape;
  for (std::size_t k = 0; k < x.ndim(); ++k) {
    for (const std::int64_t length : k == axis ? indices.shape() : Shape{x.shape()[k]})
      shape.push_back(length);
  }
  return reshaped(name, gather(name, x, laid_along(name, indices, axis, x.ndim()), axis), shape);
}

}  // namespace detail

Tensor take(const Tensor& x, const Tensor& indices, std::optional<std::int64_t> axis) {
  const char* name = "take";
  const Value& value = Access::value(name, x);
  const Tensor source = axis ? x : reshaped(name, x, {value.size});
  const std::size_t along = resolve_axis(name, axis.value_or(0), source.ndim());
  return taken(name, source, checked_indices(name, indices, source.shape()[along]), along);
}

Tensor take_along_axis(const Tensor& x, const Tensor& indices, std::int64_t axis) {
  const char* name = "take_along_axis";
  const Shape& shape = Access::value(name, x).shape;
  const Shape& given = Access::value(name, indices).shape;
  const std::size_t along = resolve_axis(name, axis, shape.size());
  if (given.size() != shape.size() || !try_broadcast(with_length(shape, along, 1), given)) {
    fail(ErrorCode::InvalidArgument, name, ": indices of shape ", given, " do not suit ", shape,
         ": they need as many axes, and all but axis ", along, " must broadcast");
  }
  return gather(name, x, checked_indices(name, indices, shape[along]), along);
}

}  // namespace vkfuse
