#pragma once

// The C interface's operations on tensors. vkfuse.h has its conventions.

// NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C

#include "vkfuse/vkfuse_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Creation.

/// A copy of `data`, read as row-major elements, which must take exactly `bytes` bytes.
VKFUSE_CALL vkfuse_asarray(vkfuse_context* c, const void* data, size_t bytes, vkfuse_dtype dtype,
                           const int64_t* shape, size_t ndim, vkfuse_device device, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_to_device(vkfuse_context* c, vkfuse_tensor x, vkfuse_device device, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_full(vkfuse_context* c, const int64_t* shape, size_t ndim, vkfuse_scalar fill_value,
                        vkfuse_dtype dtype, vkfuse_device device, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_zeros(vkfuse_context* c, const int64_t* shape, size_t ndim, vkfuse_dtype dtype,
                         vkfuse_device device, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_ones(vkfuse_context* c, const int64_t* shape, size_t ndim, vkfuse_dtype dtype,
                        vkfuse_device device, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_empty(vkfuse_context* c, const int64_t* shape, size_t ndim, vkfuse_dtype dtype,
                         vkfuse_device device, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_full_like(vkfuse_context* c, vkfuse_tensor x, vkfuse_scalar fill_value, vkfuse_dtype dtype,
                             vkfuse_tensor* out);
VKFUSE_CALL vkfuse_zeros_like(vkfuse_context* c, vkfuse_tensor x, vkfuse_dtype dtype, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_ones_like(vkfuse_context* c, vkfuse_tensor x, vkfuse_dtype dtype, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_empty_like(vkfuse_context* c, vkfuse_tensor x, vkfuse_dtype dtype, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_arange(vkfuse_context* c, vkfuse_scalar start, vkfuse_scalar stop, vkfuse_scalar step,
                          vkfuse_dtype dtype, vkfuse_device device, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_linspace(vkfuse_context* c, double start, double stop, int64_t num, bool endpoint,
                            vkfuse_dtype dtype, vkfuse_device device, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_eye(vkfuse_context* c, int64_t n_rows, int64_t n_cols, int64_t k, vkfuse_dtype dtype,
                       vkfuse_device device, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_tril(vkfuse_context* c, vkfuse_tensor x, int64_t k, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_triu(vkfuse_context* c, vkfuse_tensor x, int64_t k, vkfuse_tensor* out);
/// Gives `count` tensors. `ij_indexing` is the order of a matrix; without it the order is Cartesian.
VKFUSE_CALL vkfuse_meshgrid(vkfuse_context* c, const vkfuse_tensor* arrays, size_t count, bool ij_indexing,
                            vkfuse_tensor* outs);

// ---- Random numbers.

VKFUSE_CALL vkfuse_random_generator_create(vkfuse_context* c, uint64_t seed, vkfuse_generator* out);
/// A new handle to the generator that C++ and Python use where none is given.
VKFUSE_CALL vkfuse_random_default_generator(vkfuse_context* c, vkfuse_generator* out);
/// Starts that generator afresh.
VKFUSE_CALL vkfuse_random_seed(vkfuse_context* c, uint64_t seed);
VKFUSE_CALL vkfuse_random_generator_state(vkfuse_context* c, vkfuse_generator generator, uint64_t* seed,
                                          uint64_t* draws);
VKFUSE_CALL vkfuse_random_generator_set_state(vkfuse_context* c, vkfuse_generator generator, uint64_t seed,
                                              uint64_t draws);
VKFUSE_CALL vkfuse_random_uniform(vkfuse_context* c, vkfuse_generator generator, double low, double high,
                                  const int64_t* shape, size_t ndim, vkfuse_dtype dtype, vkfuse_device device,
                                  vkfuse_tensor* out);
VKFUSE_CALL vkfuse_random_normal(vkfuse_context* c, vkfuse_generator generator, double loc, double scale,
                                 const int64_t* shape, size_t ndim, vkfuse_dtype dtype, vkfuse_device device,
                                 vkfuse_tensor* out);
VKFUSE_CALL vkfuse_random_integers(vkfuse_context* c, vkfuse_generator generator, vkfuse_scalar low,
                                   vkfuse_scalar high, bool endpoint, const int64_t* shape, size_t ndim,
                                   vkfuse_dtype dtype, vkfuse_device device, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_random_bernoulli(vkfuse_context* c, vkfuse_generator generator, vkfuse_operand p,
                                    const int64_t* shape, size_t ndim, vkfuse_device device,
                                    vkfuse_tensor* out);

// ---- Elementwise functions.

VKFUSE_CALL vkfuse_negative(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_positive(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_abs(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_sign(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_square(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_real(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_conj(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_floor(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_ceil(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_trunc(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_round(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_reciprocal(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_sqrt(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_rsqrt(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_exp(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_expm1(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_log(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_log1p(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_log2(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_log10(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_erf(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_sigmoid(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_sin(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_cos(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_tan(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_asin(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_acos(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_atan(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_sinh(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_cosh(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_tanh(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_asinh(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_acosh(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_atanh(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_signbit(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_isnan(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_isinf(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_isfinite(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_logical_not(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_bitwise_invert(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);

VKFUSE_CALL vkfuse_add(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_subtract(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_multiply(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_divide(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_floor_divide(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_remainder(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_pow(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_maximum(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_minimum(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_atan2(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_hypot(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_logaddexp(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_copysign(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_nextafter(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_equal(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_not_equal(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_less(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_less_equal(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_greater(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_greater_equal(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_logical_and(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_logical_or(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_logical_xor(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_bitwise_and(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_bitwise_or(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_bitwise_xor(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_bitwise_left_shift(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2,
                                      vkfuse_tensor* out);
VKFUSE_CALL vkfuse_bitwise_right_shift(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2,
                                       vkfuse_tensor* out);

VKFUSE_CALL vkfuse_astype(vkfuse_context* c, vkfuse_tensor x, vkfuse_dtype dtype, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_where(vkfuse_context* c, vkfuse_tensor condition, vkfuse_operand x1, vkfuse_operand x2,
                         vkfuse_tensor* out);
/// Either bound may be `vkfuse_none()`.
VKFUSE_CALL vkfuse_clip(vkfuse_context* c, vkfuse_tensor x, vkfuse_operand min, vkfuse_operand max,
                        vkfuse_tensor* out);

// ---- Reductions. `VKFUSE_ALL_AXES` may stand for `count`.

VKFUSE_CALL vkfuse_sum(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                       vkfuse_dtype dtype, bool keepdims, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_prod(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                        vkfuse_dtype dtype, bool keepdims, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_var(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                       double correction, bool keepdims, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_std(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                       double correction, bool keepdims, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_max(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count, bool keepdims,
                       vkfuse_tensor* out);
VKFUSE_CALL vkfuse_min(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count, bool keepdims,
                       vkfuse_tensor* out);
VKFUSE_CALL vkfuse_mean(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count, bool keepdims,
                        vkfuse_tensor* out);
VKFUSE_CALL vkfuse_any(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count, bool keepdims,
                       vkfuse_tensor* out);
VKFUSE_CALL vkfuse_all(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count, bool keepdims,
                       vkfuse_tensor* out);
VKFUSE_CALL vkfuse_count_nonzero(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                                 bool keepdims, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_argmax(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                          bool keepdims, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_argmin(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                          bool keepdims, vkfuse_tensor* out);

// ---- Running totals and products of tensors.

VKFUSE_CALL vkfuse_cumulative_sum(vkfuse_context* c, vkfuse_tensor x, int64_t axis, vkfuse_dtype dtype,
                                  bool include_initial, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_cumulative_prod(vkfuse_context* c, vkfuse_tensor x, int64_t axis, vkfuse_dtype dtype,
                                   bool include_initial, vkfuse_tensor* out);
/// `prepend` and `append` may be `vkfuse_none()`.
VKFUSE_CALL vkfuse_diff(vkfuse_context* c, vkfuse_tensor x, int64_t axis, int64_t n, vkfuse_tensor prepend,
                        vkfuse_tensor append, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_matmul(vkfuse_context* c, vkfuse_tensor x1, vkfuse_tensor x2, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_tensordot(vkfuse_context* c, vkfuse_tensor x1, vkfuse_tensor x2, const int64_t* x1_axes,
                             const int64_t* x2_axes, size_t count, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_vecdot(vkfuse_context* c, vkfuse_tensor x1, vkfuse_tensor x2, int64_t axis,
                          vkfuse_tensor* out);

// ---- Views and joins.

VKFUSE_CALL vkfuse_broadcast_to(vkfuse_context* c, vkfuse_tensor x, const int64_t* shape, size_t ndim,
                                vkfuse_tensor* out);
VKFUSE_CALL vkfuse_reshape(vkfuse_context* c, vkfuse_tensor x, const int64_t* shape, size_t ndim,
                           vkfuse_tensor* out);
/// Gives `count` tensors.
VKFUSE_CALL vkfuse_broadcast_arrays(vkfuse_context* c, const vkfuse_tensor* arrays, size_t count,
                                    vkfuse_tensor* outs);
VKFUSE_CALL vkfuse_permute_dims(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                                vkfuse_tensor* out);
VKFUSE_CALL vkfuse_squeeze(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                           vkfuse_tensor* out);
VKFUSE_CALL vkfuse_flip(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                        vkfuse_tensor* out);
VKFUSE_CALL vkfuse_moveaxis(vkfuse_context* c, vkfuse_tensor x, const int64_t* source,
                            const int64_t* destination, size_t count, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_matrix_transpose(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_expand_dims(vkfuse_context* c, vkfuse_tensor x, int64_t axis, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_tile(vkfuse_context* c, vkfuse_tensor x, const int64_t* repetitions, size_t count,
                        vkfuse_tensor* out);
/// One shift for each axis. With `VKFUSE_ALL_AXES`, one shift of the elements in row-major order.
VKFUSE_CALL vkfuse_roll(vkfuse_context* c, vkfuse_tensor x, const int64_t* shifts, const int64_t* axes,
                        size_t count, vkfuse_tensor* out);
/// `slices` has a start, a stop and a step for each of `count` leading axes. Any may be `VKFUSE_NONE`.
VKFUSE_CALL vkfuse_slice(vkfuse_context* c, vkfuse_tensor x, const int64_t* slices, size_t count,
                         vkfuse_tensor* out);
/// `widths` has `count` pairs of before and after: one for each axis, or one for all.
VKFUSE_CALL vkfuse_pad(vkfuse_context* c, vkfuse_tensor x, const int64_t* widths, size_t count,
                       vkfuse_scalar value, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_concat(vkfuse_context* c, const vkfuse_tensor* arrays, size_t count, int64_t axis,
                          vkfuse_tensor* out);
VKFUSE_CALL vkfuse_stack(vkfuse_context* c, const vkfuse_tensor* arrays, size_t count, int64_t axis,
                         vkfuse_tensor* out);
/// `count` must be the length of the axis.
VKFUSE_CALL vkfuse_unstack(vkfuse_context* c, vkfuse_tensor x, int64_t axis, vkfuse_tensor* outs,
                           size_t count);
VKFUSE_CALL vkfuse_repeat(vkfuse_context* c, vkfuse_tensor x, int64_t repeats, int64_t axis,
                          vkfuse_tensor* out);
/// `repeat` with a tensor of counts.
VKFUSE_CALL vkfuse_repeat_each(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor repeats, int64_t axis,
                               vkfuse_tensor* out);

// ---- Indexing. Those that write give a new tensor, which takes over the memory of `x` if that is freed
// before the result is evaluated.

enum { VKFUSE_INDEX = 1, VKFUSE_SLICE, VKFUSE_TENSOR, VKFUSE_ELLIPSIS, VKFUSE_NEWAXIS };

/// One entry of a key, as in NumPy's `x[0, 1:3, ..., indices]`.
typedef struct vkfuse_subscript {
  size_t size;
  int32_t kind;          ///< One of the above.
  int64_t index;         ///< For `VKFUSE_INDEX`.
  int64_t slice[3];      ///< For `VKFUSE_SLICE`, as in `vkfuse_slice`.
  vkfuse_tensor tensor;  ///< For `VKFUSE_TENSOR`: indices, or a mask.
} vkfuse_subscript;

VKFUSE_CALL vkfuse_getitem(vkfuse_context* c, vkfuse_tensor x, const vkfuse_subscript* key, size_t count,
                           vkfuse_tensor* out);
VKFUSE_CALL vkfuse_setitem(vkfuse_context* c, vkfuse_tensor x, const vkfuse_subscript* key, size_t count,
                           vkfuse_operand value, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_assign_slice(vkfuse_context* c, vkfuse_tensor x, const int64_t* slices, size_t count,
                                vkfuse_operand value, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_take(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor indices, int64_t axis,
                        vkfuse_tensor* out);
VKFUSE_CALL vkfuse_take_along_axis(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor indices, int64_t axis,
                                   vkfuse_tensor* out);
VKFUSE_CALL vkfuse_scatter(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor indices, vkfuse_operand values,
                           int64_t axis, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_scatter_add(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor indices,
                               vkfuse_operand values, int64_t axis, vkfuse_tensor* out);

// ---- Sorting, searching and sets.

VKFUSE_CALL vkfuse_sort(vkfuse_context* c, vkfuse_tensor x, int64_t axis, bool descending,
                        vkfuse_tensor* out);
VKFUSE_CALL vkfuse_argsort(vkfuse_context* c, vkfuse_tensor x, int64_t axis, bool descending,
                           vkfuse_tensor* out);
VKFUSE_CALL vkfuse_top_k(vkfuse_context* c, vkfuse_tensor x, int64_t k, int64_t axis, bool largest,
                         vkfuse_tensor* values, vkfuse_tensor* indices);
/// `sorter` may be `vkfuse_none()`.
VKFUSE_CALL vkfuse_searchsorted(vkfuse_context* c, vkfuse_tensor x1, vkfuse_tensor x2, bool right_side,
                                vkfuse_tensor sorter, vkfuse_tensor* out);
/// `count` must be the number of axes of `x`.
VKFUSE_CALL vkfuse_nonzero(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* outs, size_t count);
VKFUSE_CALL vkfuse_unique_values(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_unique_counts(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* values,
                                 vkfuse_tensor* counts);
VKFUSE_CALL vkfuse_unique_inverse(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* values,
                                  vkfuse_tensor* inverse_indices);
VKFUSE_CALL vkfuse_unique_all(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* values,
                              vkfuse_tensor* indices, vkfuse_tensor* inverse_indices, vkfuse_tensor* counts);

// ---- Neural networks.

VKFUSE_CALL vkfuse_nn_softmax(vkfuse_context* c, vkfuse_tensor x, int64_t axis, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_nn_log_softmax(vkfuse_context* c, vkfuse_tensor x, int64_t axis, vkfuse_tensor* out);
/// `weight` and `bias` may be `vkfuse_none()`, here and in the next.
VKFUSE_CALL vkfuse_nn_layer_norm(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                                 vkfuse_tensor weight, vkfuse_tensor bias, double eps, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_nn_rms_norm(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                               vkfuse_tensor weight, vkfuse_tensor bias, double eps, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_nn_gelu(vkfuse_context* c, vkfuse_tensor x, bool tanh_form, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_nn_silu(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_nn_relu(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);

/// Each pair is for the height and the width. The 1-D functions read only its first.
typedef struct vkfuse_conv_options {
  size_t size;
  vkfuse_tensor bias;
  int64_t stride[2];  ///< Default: 1.
  int64_t padding[2];
  int64_t output_padding[2];  ///< Only for the transposed ones.
  int64_t dilation[2];        ///< Default: 1.
  int64_t groups;             ///< Default: 1.
} vkfuse_conv_options;

VKFUSE_CALL vkfuse_nn_conv1d(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor weight,
                             const vkfuse_conv_options* options, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_nn_conv2d(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor weight,
                             const vkfuse_conv_options* options, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_nn_conv_transpose1d(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor weight,
                                       const vkfuse_conv_options* options, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_nn_conv_transpose2d(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor weight,
                                       const vkfuse_conv_options* options, vkfuse_tensor* out);

typedef struct vkfuse_pool_options {
  size_t size;
  int64_t stride[2];  ///< Default: the window's height and width.
  int64_t padding[2];
  int64_t dilation[2];   ///< Only for the maximum. Default: 1.
  bool exclude_padding;  ///< Only for the average: the padding does not count in it.
} vkfuse_pool_options;

VKFUSE_CALL vkfuse_nn_max_pool2d(vkfuse_context* c, vkfuse_tensor x, int64_t height, int64_t width,
                                 const vkfuse_pool_options* options, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_nn_avg_pool2d(vkfuse_context* c, vkfuse_tensor x, int64_t height, int64_t width,
                                 const vkfuse_pool_options* options, vkfuse_tensor* out);

enum { VKFUSE_RESIZE_NEAREST, VKFUSE_RESIZE_BILINEAR };

VKFUSE_CALL vkfuse_nn_resize(vkfuse_context* c, vkfuse_tensor x, int64_t height, int64_t width, int32_t mode,
                             bool align_corners, vkfuse_tensor* out);

typedef struct vkfuse_attention_options {
  size_t size;
  vkfuse_tensor mask;
  bool causal;
  bool has_scale;  ///< Without it the scale is `1 / sqrt(depth)`.
  double scale;
} vkfuse_attention_options;

VKFUSE_CALL vkfuse_nn_attention(vkfuse_context* c, vkfuse_tensor query, vkfuse_tensor key,
                                vkfuse_tensor value, const vkfuse_attention_options* options,
                                vkfuse_tensor* out);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming)
