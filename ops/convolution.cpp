#include <array>

#include "ops/composer.hpp"
#include "ops/images.hpp"
#include "ops/views.hpp"

namespace vkfuse::nn {

using namespace detail;

namespace {

/// The operands of a convolution. A signal is seen as an image of one row.
class Convolution {
 public:
  Convolution(const char* name, std::size_t rank, const Tensor& x, const Tensor& weight)
      : op_(name), rank_(rank), x_(x), weight_(weight) {
    const Value& input = Access::value(name, x);
    const Value& kernels = Access::value(name, weight);
    require_same_device(name, input, kernels);
    dtype_ = floating_type(promote(name, input.dtype, kernels.dtype));
    shapes_ = {input.shape, kernels.shape};
    if (input.shape.size() != rank || kernels.shape.size() != rank) refuse("each needs ", rank, " axes");
    for (std::size_t axis = 2; axis < rank; ++axis) {
      if (input.shape[axis] == 0 || kernels.shape[axis] == 0) refuse("axis ", axis, " must not be empty");
    }
    if (rank == 4) return;
    x_ = with_new_axis(name, x, 2);
    weight_ = with_new_axis(name, weight, 2);
  }

  Tensor forward(const ConvOptions& options) {
    const Shape x = x_.shape();
    const Shape w = weight_.shape();
    check_groups(options.groups);
    if (w[1] * options.groups != x[1]) refuse("the weight takes ", w[1] * options.groups, " channels");
    Shape shape = {x[0], w[0]};
    for (std::size_t axis = 0; axis < 2; ++axis) {
      sweeps_[axis] = {.stride = setting("stride", options.stride, axis, 1),
                       .dilation = setting("dilation", options.dilation, axis, 1),
                       .before = setting("padding", options.padding, axis, 0)};
      shape.push_back(window_count(op_.name(), x[2 + axis], w[2 + axis], sweeps_[axis]));
    }
    return record_with_bias(shape, options.bias);
  }

  /// As a convolution, by the flipped kernels, of the input with zeros between its elements.
  Tensor transposed(const ConvTransposeOptions& options) {
    const Shape x = x_.shape();
    const Shape w = weight_.shape();
    const std::int64_t groups = options.groups;
    check_groups(groups);
    if (w[0] != x[1]) refuse("the weight takes ", w[0], " channels");
    Shape shape = {x[0], w[1] * groups};
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const std::int64_t stride = setting("stride", options.stride, axis, 1);
      const std::int64_t dilation = setting("dilation", options.dilation, axis, 1);
      const std::int64_t padding = setting("padding", options.padding, axis, 0);
      const std::int64_t extra = setting("output padding", options.output_padding, axis, 0);
      if (extra >= stride && extra >= dilation)
        refuse("an output padding of ", extra, " must be less than the stride or the dilation");
      const std::int64_t overhang = reach(w[2 + axis], dilation) - 1;
      sweeps_[axis] = {.dilation = dilation, .before = overhang - padding, .spacing = stride};
      shape.push_back(reach(x[2 + axis], stride) + overhang + extra - (2 * padding));
      if (shape[2 + axis] < 1) refuse("a padding of ", padding, " leaves no result");
    }
    const char* name = op_.name();
    weight_ = moved_axis(name, reshaped(name, weight_, {groups, w[0] / groups, w[1], w[2] * w[3]}), 1, 2);
    weight_ =
        reshaped(name, sliced_along(name, weight_, 3, {.step = -1}), {shape[1], w[0] / groups, w[2], w[3]});
    return record_with_bias(shape, options.bias);
  }

 private:
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... why) const {
    fail(ErrorCode::InvalidArgument, op_.name(), ": the input is ", shapes_[0], " and the weight ",
         shapes_[1], ", but ", why...);
  }

  void check_groups(std::int64_t groups) const {
    check_pair(op_.name(), "number of groups", groups, 1);
    if (weight_.shape()[0] % groups != 0) refuse(groups, " groups do not divide the weight's first axis");
  }

  /// `least` is also the setting that does nothing.
  [[nodiscard]] std::int64_t setting(const char* role, Pair pair, std::size_t axis,
                                     std::int64_t least) const {
    check_pair(op_.name(), role, pair, least);
    if (rank_ == 4) return along(pair, axis);
    if (pair.height != pair.width) refuse("a signal takes one ", role, ", not two");
    return axis == 0 ? least : pair.width;
  }

  Tensor record_with_bias(const Shape& shape, const std::optional<Tensor>& bias) {
    const char* name = op_.name();
    const Value& input = Access::value(name, x_);
    if (bias) {
      const Value& terms = Access::value(name, *bias);
      require_same_device(name, input, terms);
      if (terms.shape != Shape{shape[1]}) refuse("the bias is ", terms.shape, ", not [", shape[1], "]");
      dtype_ = promote(name, dtype_, terms.dtype);
    }
    for (std::size_t axis = 0; axis < 2; ++axis) {
      if ((input.shape[2 + axis] * sweeps_[axis].spacing) + (2 * std::abs(sweeps_[axis].before)) >
          kMaxElements)
        refuse("with its padding an axis would be longer than ", kMaxElements);
    }
    const WideIntermediates wide(name, *input.runtime, dtype_, shape);
    const DType inner = accumulator_type(dtype_);
    Tensor sums = input.size == 0 || weight_.size() == 0 ? fill(name, *input.runtime, shape, 0, inner)
                                                         : record_sums(shape, inner);
    if (bias) sums = op_.add(sums, reshaped(name, op_.widen(*bias, dtype_), {shape[1], 1, 1}));
    sums = op_.cast(sums, dtype_);
    return rank_ == 4 ? sums : reshaped(name, sums, {shape[0], shape[1], shape[3]});
  }

  [[nodiscard]] Tensor record_sums(const Shape& shape, DType inner) const {
    const char* name = op_.name();
    const Tensor x = op_.widen(x_, dtype_);
    const Tensor weight = op_.widen(weight_, dtype_);
    const Value& input = Access::value(name, x);
    const std::array arguments = {Argument{.value = &input}, Argument{.value = &Access::value(name, weight)},
                                  encode(name, 0, inner)};
    const auto& [down, across] = sweeps_;
    const std::array attributes = {down.stride,   down.dilation,   down.before,   down.spacing,
                                   across.stride, across.dilation, across.before, across.spacing};
    return record(name, *input.runtime, Op::Convolve, inner, shape, arguments, attributes);
  }

  Composer op_;
  std::size_t rank_;
  Tensor x_;
  Tensor weight_;
  std::array<Shape, 2> shapes_;  // as they were given
  DType dtype_ = kDefaultFloat;
  std::array<Sweep, 2> sweeps_;
};

}  // namespace

Tensor conv2d(const Tensor& x, const Tensor& weight, const ConvOptions& options) {
  return Convolution("conv2d", 4, x, weight).forward(options);
}

Tensor conv1d(const Tensor& x, const Tensor& weight, const ConvOptions& options) {
  return Convolution("conv1d", 3, x, weight).forward(options);
}

Tensor conv_transpose2d(const Tensor& x, const Tensor& weight, const ConvTransposeOptions& options) {
  return Convolution("conv_transpose2d", 4, x, weight).transposed(options);
}

Tensor conv_transpose1d(const Tensor& x, const Tensor& weight, const ConvTransposeOptions& options) {
  return Convolution("conv_transpose1d", 3, x, weight).transposed(options);
}

}  // namespace vkfuse::nn
