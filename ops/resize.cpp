// Places in the source are computed in floating point, as PyTorch computes them, so the same pixels are
// chosen.

#include "ops/composer.hpp"
#include "ops/gather.hpp"
#include "ops/images.hpp"
#include "ops/views.hpp"

namespace vkfuse::nn {

using namespace detail;

namespace {

/// 0, 1, 2 and so on, each plus `shift`, times `factor`.
Tensor scaled_steps(const Composer& op, Runtime& runtime, std::int64_t count, double shift, double factor,
                    DType dtype) {
  const Tensor steps = op.cast(iota(op.name(), runtime, {count}), dtype);
  return op.multiply(shift == 0 ? steps : op.add(steps, shift), factor);
}

double ratio(std::int64_t from, std::int64_t to) {
  return to == 0 ? 0 : static_cast<double>(from) / static_cast<double>(to);
}

/// The pixels of `x` at `places` along an axis. One past the end gives the last.
Tensor pixels(const Composer& op, const Tensor& x, const Tensor& places, std::size_t axis) {
  return taken(op.name(), x, op(Op::Minimum, places, x.shape()[axis] - 1), axis);
}

Tensor nearest(const Composer& op, const Tensor& x, std::size_t axis, std::int64_t length) {
  const Value& value = Access::value(op.name(), x);
  const Tensor places =
      scaled_steps(op, *value.runtime, length, 0, ratio(value.shape[axis], length), float32);
  return pixels(op, x, op.cast(places, int32), axis);
}

Tensor linear(const Composer& op, const Tensor& x, std::size_t axis, std::int64_t length,
              bool align_corners) {
  const Value& value = Access::value(op.name(), x);
  const std::int64_t ends = align_corners ? 1 : 0;
  Tensor places = scaled_steps(op, *value.runtime, length, align_corners ? 0 : 0.5,
                               ratio(value.shape[axis] - ends, length - ends), value.dtype);
  if (!align_corners) places = op(Op::Maximum, op.subtract(places, 0.5), 0);
  const Tensor low = op.cast(places, int32);
  const Tensor share = laid_along(op.name(), op.subtract(places, op.cast(low, value.dtype)), axis, x.ndim());
  return op.add(op.multiply(pixels(op, x, low, axis), op.subtract(1, share)),
                op.multiply(pixels(op, x, op.add(low, 1), axis), share));
}

}  // namespace

Tensor resize(const Tensor& x, Pair size, const ResizeOptions& options) {
  const Composer op("resize");
  const Value& value = Access::value(op.name(), x);
  check_image(op.name(), value.shape);
  check_pair(op.name(), "size", size, 1);
  const bool blends = options.mode == ResizeMode::Bilinear;
  if (options.align_corners && !blends)
    fail(ErrorCode::InvalidArgument, "resize: align_corners is only for the bilinear mode");
  const std::size_t first = value.shape.size() - 2;
  Shape shape = value.shape;
  shape[first] = size.height;
  shape[first + 1] = size.width;
  const DType dtype = blends ? floating_type(value.dtype) : value.dtype;
  if (value.size == 0) return fill(op.name(), *value.runtime, shape, false, dtype);

  const WideIntermediates wide(op.name(), *value.runtime, dtype, shape);
  Tensor image = blends ? op.widen(x, dtype) : x;
  // The axis that grows less goes first, so that no image on the way is larger than both ends.
  const bool width_first = size.width * value.shape[first] <= size.height * value.shape[first + 1];
  for (const std::size_t axis : {first + (width_first ? 1 : 0), first + (width_first ? 0 : 1)}) {
    if (shape[axis] == value.shape[axis]) continue;
    image = blends ? linear(op, image, axis, shape[axis], options.align_corners)
                   : nearest(op, image, axis, shape[axis]);
  }
  return op.cast(image, dtype);
}

}  // namespace vkfuse::nn
