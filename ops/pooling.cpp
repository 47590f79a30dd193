#include <array>

#include "ops/composer.hpp"
#include "ops/images.hpp"
#include "ops/reduction.hpp"
#include "ops/views.hpp"
#include "vkfuse/constants.hpp"
#include "vkfuse/data_types.hpp"

namespace vkfuse::nn {

using namespace detail;

namespace {

/// Windows over the last two axes of a shape.
class Pooling {
 public:
  Pooling(const char* name, const Shape& shape, Pair window, const MaxPoolOptions& options)
      : op_(name), window_(window), shape_(shape), first_(shape.size() - 2) {
    const Pair stride = options.stride.value_or(window);
    check_image(name, shape);
    check_pair(name, "window", window, 1);
    check_pair(name, "stride", stride, 1);
    check_pair(name, "padding", options.padding, 0);
    check_pair(name, "dilation", options.dilation, 1);
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const Sweep sweep{along(stride, axis), along(options.dilation, axis), along(options.padding, axis)};
      if (sweep.before > reach(along(window, axis), sweep.dilation) / 2) {
        fail(ErrorCode::InvalidArgument, name, ": a padding of ", sweep.before,
             " is more than half of a window of ", along(window, axis));
      }
      sweeps_[axis] = sweep;
      lengths_[axis] = shape[first_ + axis];
      shape_[first_ + axis] = window_count(name, lengths_[axis], along(window, axis), sweep);
    }
  }

  [[nodiscard]] const Shape& shape() const { return shape_; }

  [[nodiscard]] Tensor reduce(Op reduction, const Tensor& x, Scalar padding) const {
    const char* name = op_.name();
    const std::int64_t images = x.size() / lengths_[0] / lengths_[1];
    Tensor windows = slide(padded(reshaped(name, x, {images, lengths_[0], lengths_[1]}), padding), 0);
    // Windows that overlap have more elements than their tensor, and may be too many to number at once.
    if (bounded_product(windows.size() / windows.shape()[3] * window_.width, shape_[first_ + 1]) >
        kMaxElements) {
      windows = Reduction(name, windows, {1}, {.keepdims = true})(reduction, windows);
    }
    windows = slide(windows, 1);
    return reshaped(name, Reduction(name, windows, {1, 3}, {})(reduction, windows), shape_);
  }

  /// For each window, how many of its elements are not padding.
  [[nodiscard]] Tensor counts(Runtime& runtime) const {
    const auto inside = [&](std::size_t axis, const Shape& shape) {
      const Sweep& sweep = sweeps_[axis];
      const Tensor start =
          op_.subtract(op_.multiply(iota(op_.name(), runtime, shape), sweep.stride), sweep.before);
      return op_.subtract(op_(Op::Minimum, op_.add(start, along(window_, axis)), lengths_[axis]),
                          op_(Op::Maximum, start, 0));
    };
    return op_.multiply(inside(0, {shape_[first_], 1}), inside(1, {shape_[first_ + 1]}));
  }

 private:
  [[nodiscard]] Tensor padded(const Tensor& images, Scalar padding) const {
    const std::array<std::int64_t, 3> before = {0, sweeps_[0].before, sweeps_[1].before};
    if (before[1] == 0 && before[2] == 0) return images;
    const Value& value = Access::value(op_.name(), images);
    const std::array arguments = {Argument{.value = &value}, encode(op_.name(), padding, value.dtype)};
    return record(op_.name(), *value.runtime, Op::Pad, value.dtype,
                  {value.shape[0], lengths_[0] + (2 * before[1]), lengths_[1] + (2 * before[2])}, arguments,
                  before);
  }

  /// From [images, height, width] to [images, taps, rows, width], and then to [images, taps, rows, taps,
  /// columns].
  [[nodiscard]] Tensor slide(const Tensor& x, std::size_t axis) const {
    const Value& value = Access::value(op_.name(), x);
    const Shape& from = value.shape;
    const Shape shape = axis == 0 ? Shape{from[0], window_.height, shape_[first_], from[2]}
                                  : Shape{from[0], from[1], from[2], window_.width, shape_[first_ + 1]};
    const std::array<std::int64_t, 4> attributes = {axis == 0 ? 1 : 3, 0, sweeps_[axis].dilation,
                                                    sweeps_[axis].stride};
    return record_on(op_.name(), value, Op::Window, value.dtype, shape, attributes);
  }

  Composer op_;
  Pair window_;
  Shape shape_;        // of the result
  std::size_t first_;  // the axis of the height
  std::array<std::int64_t, 2> lengths_{};
  std::array<Sweep, 2> sweeps_;
};

Scalar lowest(DType dtype) {
  if (is_kind(dtype, kFloat)) return -inf;
  return dtype == bool_ ? Scalar(false) : Scalar(iinfo(dtype).min);
}

}  // namespace

Tensor max_pool2d(const Tensor& x, Pair window, const MaxPoolOptions& options) {
  const char* name = "max_pool2d";
  const Value& value = Access::value(name, x);
  const Pooling pooling(name, value.shape, window, options);
  if (value.size == 0) return fill(name, *value.runtime, pooling.shape(), false, value.dtype);
  return pooling.reduce(Op::Max, x, lowest(value.dtype));
}

Tensor avg_pool2d(const Tensor& x, Pair window, const AvgPoolOptions& options) {
  const Composer op("avg_pool2d");
  const Value& value = Access::value(op.name(), x);
  const Pooling pooling(op.name(), value.shape, window,
                        {.stride = options.stride, .padding = options.padding});
  const DType dtype = floating_type(value.dtype);
  if (value.size == 0) return fill(op.name(), *value.runtime, pooling.shape(), 0, dtype);
  const WideIntermediates wide(op.name(), *value.runtime, dtype, pooling.shape());
  const Tensor sums = pooling.reduce(Op::Sum, op.widen(x, dtype), 0);
  if (options.count_include_pad) return op.cast(op(Op::Divide, sums, window.height * window.width), dtype);
  return op.cast(op(Op::Divide, sums, pooling.counts(*value.runtime)), dtype);
}

}  // namespace vkfuse::nn
