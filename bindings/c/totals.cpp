// Reductions, running totals and products of tensors.

#include "bindings/c/call.hpp"
#include "vkfuse/cumulative.hpp"
#include "vkfuse/linear_algebra.hpp"
#include "vkfuse/statistics.hpp"

using namespace vkfuse;
using namespace vkfuse::c_api;

#define REDUCTION(name)                                                                                \
  vkfuse_status vkfuse_##name(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,   \
                              bool keepdims, vkfuse_tensor* out) {                                     \
    return result(c, out,                                                                              \
                  [&] { return vkfuse::name(get(x), to_axes(axes, count), {.keepdims = keepdims}); }); \
  }
REDUCTION(max)
REDUCTION(min)
REDUCTION(mean)
REDUCTION(any)
REDUCTION(all)
REDUCTION(count_nonzero)
REDUCTION(argmax)
REDUCTION(argmin)

vkfuse_status vkfuse_sum(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                         vkfuse_dtype dtype, bool keepdims, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return sum(get(x), to_axes(axes, count), {.dtype = optional_dtype(dtype), .keepdims = keepdims});
  });
}

vkfuse_status vkfuse_prod(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                          vkfuse_dtype dtype, bool keepdims, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return prod(get(x), to_axes(axes, count), {.dtype = optional_dtype(dtype), .keepdims = keepdims});
  });
}

vkfuse_status vkfuse_var(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                         double correction, bool keepdims, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return var(get(x), to_axes(axes, count), {.correction = correction, .keepdims = keepdims});
  });
}

vkfuse_status vkfuse_std(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                         double correction, bool keepdims, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return vkfuse::std(get(x), to_axes(axes, count), {.correction = correction, .keepdims = keepdims});
  });
}

vkfuse_status vkfuse_cumulative_sum(vkfuse_context* c, vkfuse_tensor x, int64_t axis, vkfuse_dtype dtype,
                                    bool include_initial, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return cumulative_sum(get(x), optional_int(axis),
                          {.dtype = optional_dtype(dtype), .include_initial = include_initial});
  });
}

vkfuse_status vkfuse_cumulative_prod(vkfuse_context* c, vkfuse_tensor x, int64_t axis, vkfuse_dtype dtype,
                                     bool include_initial, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return cumulative_prod(get(x), optional_int(axis),
                           {.dtype = optional_dtype(dtype), .include_initial = include_initial});
  });
}

vkfuse_status vkfuse_diff(vkfuse_context* c, vkfuse_tensor x, int64_t axis, int64_t n, vkfuse_tensor prepend,
                          vkfuse_tensor append, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return diff(
        get(x),
        {.axis = axis, .n = n, .prepend = optional_tensor(prepend), .append = optional_tensor(append)});
  });
}

vkfuse_status vkfuse_matmul(vkfuse_context* c, vkfuse_tensor x1, vkfuse_tensor x2, vkfuse_tensor* out) {
  return result(c, out, [&] { return matmul(get(x1), get(x2)); });
}

vkfuse_status vkfuse_tensordot(vkfuse_context* c, vkfuse_tensor x1, vkfuse_tensor x2, const int64_t* x1_axes,
                               const int64_t* x2_axes, size_t count, vkfuse_tensor* out) {
  return result(
      c, out, [&] { return tensordot(get(x1), get(x2), to_axes(x1_axes, count), to_axes(x2_axes, count)); });
}

vkfuse_status vkfuse_vecdot(vkfuse_context* c, vkfuse_tensor x1, vkfuse_tensor x2, int64_t axis,
                            vkfuse_tensor* out) {
  return result(c, out, [&] { return vecdot(get(x1), get(x2), axis); });
}
