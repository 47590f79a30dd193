// Views, joins and indexing.

#include "vkfuse/manipulation.hpp"
#include "bindings/c/call.hpp"
#include "vkfuse/indexing.hpp"

using namespace vkfuse;
using namespace vkfuse::c_api;

namespace {

Slice to_slice(std::span<const int64_t> bounds) {
  return {.start = optional_int(bounds[0]),
          .stop = optional_int(bounds[1]),
          .step = optional_int(bounds[2]).value_or(1)};
}

std::vector<Slice> to_slices(const int64_t* slices, size_t count) {
  const std::span<const int64_t> bounds = per_axis(slices, count, 3);
  std::vector<Slice> converted;
  for (size_t at = 0; at < bounds.size(); at += 3) converted.push_back(to_slice(bounds.subspan(at)));
  return converted;
}

std::vector<PadWidth> to_widths(const int64_t* widths, size_t count) {
  const std::span<const int64_t> pairs = per_axis(widths, count, 2);
  std::vector<PadWidth> converted;
  for (size_t at = 0; at < pairs.size(); at += 2) converted.emplace_back(pairs[at], pairs[at + 1]);
  return converted;
}

Subscript to_subscript(const vkfuse_subscript& subscript) {
  switch (sized(&subscript).kind) {
    case VKFUSE_INDEX: return subscript.index;
    case VKFUSE_SLICE: return to_slice(subscript.slice);
    case VKFUSE_TENSOR: return get(subscript.tensor);
    case VKFUSE_ELLIPSIS: return ellipsis;
    case VKFUSE_NEWAXIS: return newaxis;
    default: refuse(subscript.kind, " is not a kind of subscript");
  }
}

}  // namespace

vkfuse_status vkfuse_broadcast_to(vkfuse_context* c, vkfuse_tensor x, const int64_t* shape, size_t ndim,
                                  vkfuse_tensor* out) {
  return result(c, out, [&] { return broadcast_to(get(x), to_shape(shape, ndim)); });
}

vkfuse_status vkfuse_reshape(vkfuse_context* c, vkfuse_tensor x, const int64_t* shape, size_t ndim,
                             vkfuse_tensor* out) {
  return result(c, out, [&] { return reshape(get(x), to_shape(shape, ndim)); });
}

vkfuse_status vkfuse_broadcast_arrays(vkfuse_context* c, const vkfuse_tensor* arrays, size_t count,
                                      vkfuse_tensor* outs) {
  return guard(c, [&] { give_all(broadcast_arrays(get(arrays, count)), span_of(outs, count)); });
}

vkfuse_status vkfuse_permute_dims(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                                  vkfuse_tensor* out) {
  return result(c, out, [&] { return permute_dims(get(x), to_axes(axes, count)); });
}

vkfuse_status vkfuse_squeeze(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                             vkfuse_tensor* out) {
  return result(c, out, [&] { return squeeze(get(x), to_axes(axes, count)); });
}

vkfuse_status vkfuse_flip(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                          vkfuse_tensor* out) {
  return result(c, out, [&] { return flip(get(x), to_axes(axes, count)); });
}

vkfuse_status vkfuse_moveaxis(vkfuse_context* c, vkfuse_tensor x, const int64_t* source,
                              const int64_t* destination, size_t count, vkfuse_tensor* out) {
  return result(c, out,
                [&] { return moveaxis(get(x), to_axes(source, count), to_axes(destination, count)); });
}

vkfuse_status vkfuse_matrix_transpose(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out) {
  return result(c, out, [&] { return matrix_transpose(get(x)); });
}

vkfuse_status vkfuse_expand_dims(vkfuse_context* c, vkfuse_tensor x, int64_t axis, vkfuse_tensor* out) {
  return result(c, out, [&] { return expand_dims(get(x), axis); });
}

vkfuse_status vkfuse_tile(vkfuse_context* c, vkfuse_tensor x, const int64_t* repetitions, size_t count,
                          vkfuse_tensor* out) {
  return result(c, out, [&] { return tile(get(x), to_shape(repetitions, count)); });
}

vkfuse_status vkfuse_roll(vkfuse_context* c, vkfuse_tensor x, const int64_t* shifts, const int64_t* axes,
                          size_t count, vkfuse_tensor* out) {
  return result(c, out, [&] {
    if (count == VKFUSE_ALL_AXES) return roll(get(x), per_axis(shifts, 1)[0]);
    return roll(get(x), per_axis(shifts, count), to_axes(axes, count));
  });
}

vkfuse_status vkfuse_slice(vkfuse_context* c, vkfuse_tensor x, const int64_t* slices, size_t count,
                           vkfuse_tensor* out) {
  return result(c, out, [&] { return slice(get(x), to_slices(slices, count)); });
}

vkfuse_status vkfuse_pad(vkfuse_context* c, vkfuse_tensor x, const int64_t* widths, size_t count,
                         vkfuse_scalar value, vkfuse_tensor* out) {
  return result(c, out,
                [&] { return pad(get(x), to_widths(widths, count), {.constant_values = to_scalar(value)}); });
}

vkfuse_status vkfuse_concat(vkfuse_context* c, const vkfuse_tensor* arrays, size_t count, int64_t axis,
                            vkfuse_tensor* out) {
  return result(c, out, [&] { return concat(get(arrays, count), optional_int(axis)); });
}

vkfuse_status vkfuse_stack(vkfuse_context* c, const vkfuse_tensor* arrays, size_t count, int64_t axis,
                           vkfuse_tensor* out) {
  return result(c, out, [&] { return stack(get(arrays, count), axis); });
}

vkfuse_status vkfuse_unstack(vkfuse_context* c, vkfuse_tensor x, int64_t axis, vkfuse_tensor* outs,
                             size_t count) {
  return guard(c, [&] { give_all(unstack(get(x), axis), span_of(outs, count)); });
}

vkfuse_status vkfuse_repeat(vkfuse_context* c, vkfuse_tensor x, int64_t repeats, int64_t axis,
                            vkfuse_tensor* out) {
  return result(c, out, [&] { return repeat(get(x), repeats, optional_int(axis)); });
}

vkfuse_status vkfuse_repeat_each(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor repeats, int64_t axis,
                                 vkfuse_tensor* out) {
  return result(c, out, [&] { return repeat(get(x), get(repeats), optional_int(axis)); });
}

vkfuse_status vkfuse_getitem(vkfuse_context* c, vkfuse_tensor x, const vkfuse_subscript* key, size_t count,
                             vkfuse_tensor* out) {
  return result(c, out, [&] { return getitem(get(x), convert_all(key, count, to_subscript)); });
}

vkfuse_status vkfuse_setitem(vkfuse_context* c, vkfuse_tensor x, const vkfuse_subscript* key, size_t count,
                             vkfuse_operand value, vkfuse_tensor* out) {
  return result(c, out, [&] {
    Tensor changed = get(x);
    setitem(changed, convert_all(key, count, to_subscript), Operand(value));
    return changed;
  });
}

vkfuse_status vkfuse_assign_slice(vkfuse_context* c, vkfuse_tensor x, const int64_t* slices, size_t count,
                                  vkfuse_operand value, vkfuse_tensor* out) {
  return result(c, out, [&] {
    Tensor changed = get(x);
    assign_slice(changed, to_slices(slices, count), Operand(value));
    return changed;
  });
}

vkfuse_status vkfuse_take(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor indices, int64_t axis,
                          vkfuse_tensor* out) {
  return result(c, out, [&] { return take(get(x), get(indices), optional_int(axis)); });
}

vkfuse_status vkfuse_take_along_axis(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor indices, int64_t axis,
                                     vkfuse_tensor* out) {
  return result(c, out, [&] { return take_along_axis(get(x), get(indices), axis); });
}

vkfuse_status vkfuse_scatter(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor indices, vkfuse_operand values,
                             int64_t axis, vkfuse_tensor* out) {
  return result(c, out, [&] { return scatter(get(x), get(indices), Operand(values), axis); });
}

vkfuse_status vkfuse_scatter_add(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor indices,
                                 vkfuse_operand values, int64_t axis, vkfuse_tensor* out) {
  return result(c, out, [&] { return scatter_add(get(x), get(indices), Operand(values), axis); });
}
