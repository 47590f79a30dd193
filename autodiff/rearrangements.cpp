// The rules of views, joins, gathers and updates.

#include <algorithm>

#include "autodiff/step.hpp"
#include "ops/gather.hpp"
#include "ops/lines.hpp"
#include "ops/scatter.hpp"
#include "ops/views.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::detail::autodiff {
namespace {

constexpr const char* kName = "grad";

// The elements of `g` along `axis`, put `step` apart from `first` on among `length` zeros. It is all views,
// so it fuses into its reader.
Tensor spread(Tensor g, std::size_t axis, std::int64_t first, std::int64_t step, std::int64_t length) {
  const Shape shape = g.shape();
  const std::int64_t count = shape[axis];
  if (step < 0) {
    return spread(flip(g, {static_cast<std::int64_t>(axis)}), axis, first + ((count - 1) * step), -step,
                  length);
  }
  if (step > 1 && count > 1) {
    const Shape folded = folded_around(shape, axis);
    g = pad(reshape(g, {folded[0], count, 1, folded[2]}), {{0, 0}, {0, 0}, {0, step - 1}, {0, 0}});
    g = sliced_along(kName, reshape(g, with_length(shape, axis, count * step)), axis,
                     {0, ((count - 1) * step) + 1});
  }
  std::vector<PadWidth> widths(shape.size());
  widths[axis] = {first, length - first - g.shape()[axis]};
  return pad(g, widths);
}

Tensor pull_slice(const Step& step, Tensor g) {
  const Shape& shape = step.operands[0].shape;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    g = spread(g, axis, step.attributes[axis], step.attributes[shape.size() + axis], shape[axis]);
  }
  return g;
}

// One term for each place in a window, or for each window if those are fewer.
Tensor pull_windows(const Step& step, const Tensor& g) {
  const auto axis = static_cast<std::size_t>(step.attributes[0]);
  const std::size_t outer = g.shape()[axis] <= g.shape()[axis + 1] ? 0 : 1;
  const std::vector<Tensor> parts = unstack(g, static_cast<std::int64_t>(axis + outer));
  Tensor total;
  for (std::int64_t k = 0; k < std::ssize(parts); ++k) {
    const Tensor term = spread(parts[k], axis, step.attributes[1] + (k * step.attributes[2 + outer]),
                               step.attributes[3 - outer], step.operands[0].shape[axis]);
    total = k == 0 ? term : total + term;
  }
  return total;
}

Tensor pull_gather(const Step& step, const Tensor& g) {
  const auto axis = static_cast<std::size_t>(step.attributes[0]);
  const std::int64_t length = step.operands[0].shape[axis];
  const Tensor indices = step.operand(1);
  const CreationOptions like{.dtype = g.dtype(), .device = g.device()};
  if (indices.shape()[axis] == 1) {  // nothing repeats, so nothing need be sorted
    return where(laid_along(kName, arange(length, {.device = like.device}), axis, g.ndim()) == indices, g, 0);
  }
  return scatter_add(zeros(with_length(g.shape(), axis, length), like), clip(indices, 0, length - 1), g,
                     step.attributes[0]);
}

Tensor pull_scatter(const Step& step, std::size_t number, const Tensor& g) {
  const auto axis = static_cast<std::size_t>(step.attributes[0]);
  const Tensor indices = step.operand(1);
  if (number == 2) return where(indices >= 0, gather(kName, g, indices, axis), 0);
  const Shape written = with_length(g.shape(), axis, indices.shape()[axis]);
  return scatter_distinct(kName, g, indices, zeros(written, {.dtype = g.dtype(), .device = g.device()}),
                          axis);
}

}  // namespace

Tensor pull_rearrangement(const Step& step, std::size_t number, const Tensor& g) {
  const Shape& shape = step.operands[number].shape;
  const std::vector<std::int64_t>& attributes = step.attributes;
  switch (step.op) {
    case Op::Reshape: return reshape(g, shape);
    case Op::Broadcast: return g;
    case Op::Permute: {
      Order inverse = kInOrder;
      for (std::size_t axis = 0; axis < attributes.size(); ++axis)
        inverse[attributes[axis]] = static_cast<std::int64_t>(axis);
      return permuted(kName, g, inverse);
    }
    case Op::Slice: return pull_slice(step, g);
    case Op::Window: return pull_windows(step, g);
    case Op::Pad: {
      std::vector<Slice> inside(shape.size());
      for (std::size_t axis = 0; axis < shape.size(); ++axis)
        inside[axis] = {attributes[axis], attributes[axis] + shape[axis]};
      return slice(g, inside);
    }
    case Op::Concat: {
      const auto axis = static_cast<std::size_t>(attributes[0]);
      const std::int64_t seam = step.operands[0].shape[axis];
      return sliced_along(kName, g, axis, number == 0 ? Slice{0, seam} : Slice{seam});
    }
    case Op::Gather: return pull_gather(step, g);
    case Op::Scatter: return pull_scatter(step, number, g);
    case Op::Assign: {
      if (number == 1)
        return step.primitive(Op::Slice, g.dtype(), shape, std::array{argument(g)}, attributes);
      const Tensor nothing = zeros(step.operands[1].shape, {.dtype = g.dtype(), .device = g.device()});
      return step.primitive(Op::Assign, g.dtype(), shape, std::array{argument(g), argument(nothing)},
                            attributes);
    }
    default: fail_no_rule(step.name);
  }
}

}  // namespace vkfuse::detail::autodiff
