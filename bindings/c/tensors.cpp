// Scalars, element types, and what a tensor is and holds.

#include <algorithm>
#include <bit>

#include "bindings/c/call.hpp"
#include "vkfuse/data_types.hpp"
#include "vkfuse/explain.hpp"

using namespace vkfuse;
using namespace vkfuse::c_api;

vkfuse_scalar vkfuse_float(double number) { return {first_id(Kind::Real), std::bit_cast<uint64_t>(number)}; }
vkfuse_scalar vkfuse_int(int64_t number) { return {first_id(Kind::Signed), static_cast<uint64_t>(number)}; }
vkfuse_scalar vkfuse_uint(uint64_t number) { return {first_id(Kind::Unsigned), number}; }
vkfuse_scalar vkfuse_bool(bool number) { return {first_id(Kind::Bool), number ? 1U : 0U}; }
vkfuse_tensor vkfuse_none() { return {}; }

vkfuse_status vkfuse_dtype_name(vkfuse_context* c, vkfuse_dtype dtype, vkfuse_text* out) {
  return result(c, out, [&] { return std::string(to_string(to_dtype(dtype))); });
}

vkfuse_status vkfuse_itemsize(vkfuse_context* c, vkfuse_dtype dtype, size_t* out) {
  return result(c, out, [&] { return itemsize(to_dtype(dtype)); });
}

vkfuse_status vkfuse_result_type(vkfuse_context* c, const vkfuse_dtype* dtypes, size_t count,
                                 vkfuse_dtype* out) {
  return result(c, out, [&] { return from_dtype(result_type(convert_all(dtypes, count, to_dtype))); });
}

vkfuse_status vkfuse_can_cast(vkfuse_context* c, vkfuse_dtype from, vkfuse_dtype to, bool* out) {
  return result(c, out, [&] { return can_cast(to_dtype(from), to_dtype(to)); });
}

vkfuse_status vkfuse_isdtype(vkfuse_context* c, vkfuse_dtype dtype, int32_t kind, bool* out) {
  return result(c, out, [&] {
    return isdtype(to_dtype(dtype), to_enum(kind, VKFUSE_KIND_BOOL, DTypeKind::Numeric, "kind"));
  });
}

vkfuse_status vkfuse_finfo(vkfuse_context* c, vkfuse_dtype dtype, vkfuse_float_info* out) {
  return guard(c, [&] {
    const FloatInfo info = finfo(to_dtype(dtype));
    sized(out) = {.size = sizeof *out,
                  .bits = info.bits,
                  .eps = info.eps,
                  .max = info.max,
                  .min = info.min,
                  .smallest_normal = info.smallest_normal};
  });
}

vkfuse_status vkfuse_iinfo(vkfuse_context* c, vkfuse_dtype dtype, vkfuse_integer_info* out) {
  return guard(c, [&] {
    const IntegerInfo info = iinfo(to_dtype(dtype));
    sized(out) = {.size = sizeof *out, .bits = info.bits, .max = info.max, .min = info.min};
  });
}

vkfuse_status vkfuse_tensor_info(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor_description* out) {
  return guard(c, [&] {
    const Tensor tensor = get(x);
    sized(out) = {.size = sizeof *out,
                  .dtype = from_dtype(tensor.dtype()),
                  .ndim = tensor.ndim(),
                  .elements = tensor.size()};
    std::ranges::copy(tensor.shape(), out->shape);
  });
}

vkfuse_status vkfuse_tensor_device(vkfuse_context* c, vkfuse_tensor x, vkfuse_device* out) {
  return result(c, out, [&] { return get(x).device(); });
}

vkfuse_status vkfuse_tensor_share(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out) {
  return result(c, out, [&] { return get(x); });
}

vkfuse_status vkfuse_tensor_copy_to(vkfuse_context* c, vkfuse_tensor x, void* data, size_t bytes) {
  return guard(c, [&] { get(x).copy_to(bytes_of(data, bytes)); });
}

vkfuse_status vkfuse_to_string(vkfuse_context* c, vkfuse_tensor x, vkfuse_text* out) {
  return result(c, out, [&] { return to_string(get(x)); });
}

vkfuse_status vkfuse_explain(vkfuse_context* c, const vkfuse_tensor* tensors, size_t count, uint32_t details,
                             vkfuse_text* out) {
  return result(c, out, [&] {
    if (details >= 2 * VKFUSE_EXPLAIN_STAGES) refuse(details, " is not a sum of VKFUSE_EXPLAIN_ flags");
    return explain(get(tensors, count), {.glsl = (details & VKFUSE_EXPLAIN_GLSL) != 0,
                                         .spirv = (details & VKFUSE_EXPLAIN_SPIRV) != 0,
                                         .stages = (details & VKFUSE_EXPLAIN_STAGES) != 0});
  });
}

vkfuse_status vkfuse_tensor_free(vkfuse_tensor tensor) { return release(tensor); }
vkfuse_status vkfuse_text_free(vkfuse_text text) { return release(text); }
