#pragma once

// The C interface's handles, errors, devices, memory and evaluation. vkfuse.h has its conventions.

// NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vkfuse/export.hpp"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t vkfuse_status;
enum {
  VKFUSE_OK,
  VKFUSE_INVALID_HANDLE,    ///< A handle that is null, freed, of another kind or made up.
  VKFUSE_INVALID_ARGUMENT,  ///< A NULL pointer, or a size, shape, axis or value that the call cannot take.
  VKFUSE_INVALID_TYPE,      ///< An element type that the operation is not defined for.
  VKFUSE_OUT_OF_RANGE,      ///< An index outside its axis.
  VKFUSE_UNSUPPORTED,       ///< A valid request that this device cannot serve.
  VKFUSE_NO_DEVICE,         ///< No driver, or no device of that name.
  VKFUSE_OUT_OF_MEMORY,     ///< The host, the device or the memory budget is full. The device stays usable.
  VKFUSE_DEVICE_LOST,       ///< The driver reset the device. Open a new one.
  VKFUSE_INTERNAL,          ///< A fault in vkfuse or in the driver.
  VKFUSE_IO,                ///< A file that cannot be opened, read or written, or that is damaged.
  VKFUSE_CANCELLED          ///< The caller asked for the work to stop.
};

#define VKFUSE_CALL VKFUSE_API vkfuse_status

/// The most axes that a tensor can have.
#define VKFUSE_MAX_RANK 8
/// As the length of a list of axes: every axis.
#define VKFUSE_ALL_AXES SIZE_MAX
/// Leaves out an axis, a bound of a slice or the size of a range, where C++ takes `std::nullopt`.
#define VKFUSE_NONE INT64_MIN

// ---- Handles.

// clang-format off
typedef struct vkfuse_tensor { uint64_t id; uint64_t number; } vkfuse_tensor;
typedef struct vkfuse_device { uint64_t id; } vkfuse_device;
typedef struct vkfuse_buffer { uint64_t id; } vkfuse_buffer;
typedef struct vkfuse_event { uint64_t id; } vkfuse_event;
typedef struct vkfuse_stream { uint64_t id; } vkfuse_stream;
typedef struct vkfuse_sequence { uint64_t id; } vkfuse_sequence;
typedef struct vkfuse_generator { uint64_t id; } vkfuse_generator;
typedef struct vkfuse_custom_kernel { uint64_t id; } vkfuse_custom_kernel;
typedef struct vkfuse_custom_function { uint64_t id; } vkfuse_custom_function;
/// `chars` ends in a zero byte, and lasts until the text is freed.
typedef struct vkfuse_text { uint64_t id; const char* chars; } vkfuse_text;
// clang-format on

VKFUSE_CALL vkfuse_tensor_free(vkfuse_tensor tensor);
VKFUSE_CALL vkfuse_device_free(vkfuse_device device);
VKFUSE_CALL vkfuse_buffer_free(vkfuse_buffer buffer);
VKFUSE_CALL vkfuse_event_free(vkfuse_event event);
VKFUSE_CALL vkfuse_stream_free(vkfuse_stream stream);
VKFUSE_CALL vkfuse_sequence_free(vkfuse_sequence sequence);
VKFUSE_CALL vkfuse_generator_free(vkfuse_generator generator);
VKFUSE_CALL vkfuse_custom_kernel_free(vkfuse_custom_kernel kernel);
VKFUSE_CALL vkfuse_custom_function_free(vkfuse_custom_function function);
VKFUSE_CALL vkfuse_text_free(vkfuse_text text);

/// A weak number, which takes the type of the tensor that it meets. It is not freed.
typedef vkfuse_tensor vkfuse_scalar;
/// A tensor or a scalar: `vkfuse_multiply(c, x, vkfuse_float(0.5), &half)`.
typedef vkfuse_tensor vkfuse_operand;

VKFUSE_API vkfuse_scalar vkfuse_float(double number);
VKFUSE_API vkfuse_scalar vkfuse_int(int64_t number);
VKFUSE_API vkfuse_scalar vkfuse_uint(uint64_t number);
VKFUSE_API vkfuse_scalar vkfuse_bool(bool number);
/// The null tensor, which leaves out one that is optional.
VKFUSE_API vkfuse_tensor vkfuse_none(void);

// ---- Errors.

/// All that a series of calls has in common. It belongs to a task, not to a thread: use it on any, but for
/// one call at a time. It needs no freeing. NULL serves too, if the status is all that you want.
typedef struct vkfuse_context {
  size_t size;
  vkfuse_stream stream;  ///< Where operations are recorded. Default: the calling thread's own stream.
  char error[2048];      ///< Why the last call that failed did. If that is longer, it ends in "...".
} vkfuse_context;

/// The name of a status, such as "VKFUSE_OUT_OF_MEMORY". Never NULL.
VKFUSE_API const char* vkfuse_status_name(vkfuse_status status);

enum { VKFUSE_LOG_DEBUG, VKFUSE_LOG_INFO, VKFUSE_LOG_WARNING, VKFUSE_LOG_ERROR };
/// Receives messages on any thread, and must not call vkfuse.
typedef void (*vkfuse_log_callback)(void* user, int32_t level, const char* message);
/// NULL switches the log off.
VKFUSE_CALL vkfuse_set_log_callback(vkfuse_context* c, vkfuse_log_callback callback, void* user);

// ---- Element types.

typedef int32_t vkfuse_dtype;
enum {
  VKFUSE_DEFAULT_DTYPE,  ///< Where the type of a result is optional.
  VKFUSE_BOOL,
  VKFUSE_INT8,
  VKFUSE_INT16,
  VKFUSE_INT32,
  VKFUSE_INT64,
  VKFUSE_UINT8,
  VKFUSE_UINT16,
  VKFUSE_UINT32,
  VKFUSE_UINT64,
  VKFUSE_FLOAT16,
  VKFUSE_BFLOAT16,
  VKFUSE_FLOAT32,
  VKFUSE_FLOAT64
};

enum {
  VKFUSE_KIND_BOOL,
  VKFUSE_KIND_SIGNED_INTEGER,
  VKFUSE_KIND_UNSIGNED_INTEGER,
  VKFUSE_KIND_INTEGRAL,
  VKFUSE_KIND_REAL_FLOATING,
  VKFUSE_KIND_NUMERIC
};

typedef struct vkfuse_float_info {
  size_t size;
  int32_t bits;
  double eps, max, min, smallest_normal;
} vkfuse_float_info;

typedef struct vkfuse_integer_info {
  size_t size;
  int32_t bits;
  uint64_t max;
  int64_t min;
} vkfuse_integer_info;

VKFUSE_CALL vkfuse_dtype_name(vkfuse_context* c, vkfuse_dtype dtype, vkfuse_text* out);
VKFUSE_CALL vkfuse_itemsize(vkfuse_context* c, vkfuse_dtype dtype, size_t* out);
VKFUSE_CALL vkfuse_result_type(vkfuse_context* c, const vkfuse_dtype* dtypes, size_t count,
                               vkfuse_dtype* out);
VKFUSE_CALL vkfuse_can_cast(vkfuse_context* c, vkfuse_dtype from, vkfuse_dtype to, bool* out);
VKFUSE_CALL vkfuse_isdtype(vkfuse_context* c, vkfuse_dtype dtype, int32_t kind, bool* out);
VKFUSE_CALL vkfuse_finfo(vkfuse_context* c, vkfuse_dtype dtype, vkfuse_float_info* out);
VKFUSE_CALL vkfuse_iinfo(vkfuse_context* c, vkfuse_dtype dtype, vkfuse_integer_info* out);

// ---- Devices.

enum { VKFUSE_ON = 1, VKFUSE_OFF };
enum { VKFUSE_EMULATE_NONE = 1, VKFUSE_EMULATE_GPU, VKFUSE_EMULATE_MINIMAL };

/// A field that is zero is left to its environment variable.
typedef struct vkfuse_device_options {
  size_t size;
  const char* name;
  const char* cache_dir;  ///< "" switches the disk cache off.
  uint64_t memory_budget;
  int32_t emulate;
  int32_t fusion;    ///< `VKFUSE_ON` or `VKFUSE_OFF`.
  int32_t verify;    ///< Likewise.
  int32_t autotune;  ///< Likewise.
} vkfuse_device_options;

enum {
  VKFUSE_DEVICE_DISCRETE_GPU,
  VKFUSE_DEVICE_INTEGRATED_GPU,
  VKFUSE_DEVICE_VIRTUAL_GPU,
  VKFUSE_DEVICE_CPU,
  VKFUSE_DEVICE_OTHER,
  VKFUSE_DEVICE_REFERENCE,
  VKFUSE_DEVICE_NULL
};

typedef struct vkfuse_device_description {
  size_t size;
  int32_t type;
  char name[256];
  char driver[512];
} vkfuse_device_description;

/// The counters of `Stats`, in vkfuse/device.hpp.
typedef struct vkfuse_stats {
  size_t size;
  uint64_t ops, plan_hits, plan_misses, compiles, kernels, dispatches, submits, device_allocations,
      bytes_moved;
  uint64_t live_bytes, peak_bytes, buffer_allocations, barriers, allocated_bytes;
  uint64_t uploaded_bytes, downloaded_bytes, copied_bytes, reserved_bytes;
} vkfuse_stats;

/// Gives the number of devices, and describes the first `capacity` of them, best first.
VKFUSE_CALL vkfuse_devices(vkfuse_context* c, vkfuse_device_description* descriptions, size_t capacity,
                           size_t* count);
VKFUSE_CALL vkfuse_default_device(vkfuse_context* c, vkfuse_device* out);
/// A device of its own, even without options.
VKFUSE_CALL vkfuse_device_open(vkfuse_context* c, const vkfuse_device_options* options, vkfuse_device* out);
VKFUSE_CALL vkfuse_device_info(vkfuse_context* c, vkfuse_device device, vkfuse_device_description* out);
VKFUSE_CALL vkfuse_device_supports(vkfuse_context* c, vkfuse_device device, vkfuse_dtype dtype, bool* out);
VKFUSE_CALL vkfuse_device_stats(vkfuse_context* c, vkfuse_device device, vkfuse_stats* out);
VKFUSE_CALL vkfuse_device_synchronize(vkfuse_context* c, vkfuse_device device);
VKFUSE_CALL vkfuse_device_trim(vkfuse_context* c, vkfuse_device device);

// ---- Tensors.

typedef struct vkfuse_tensor_description {
  size_t size;
  vkfuse_dtype dtype;
  size_t ndim;
  int64_t shape[VKFUSE_MAX_RANK];
  int64_t elements;
} vkfuse_tensor_description;

enum { VKFUSE_EXPLAIN_GLSL = 1, VKFUSE_EXPLAIN_SPIRV = 2, VKFUSE_EXPLAIN_STAGES = 4 };

VKFUSE_CALL vkfuse_tensor_info(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor_description* out);
VKFUSE_CALL vkfuse_tensor_device(vkfuse_context* c, vkfuse_tensor x, vkfuse_device* out);
/// A second handle to the same tensor.
VKFUSE_CALL vkfuse_tensor_share(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out);
/// Drains, waits and writes the elements in row-major order to `data`, whose `bytes` must fit them exactly.
VKFUSE_CALL vkfuse_tensor_copy_to(vkfuse_context* c, vkfuse_tensor x, void* data, size_t bytes);
VKFUSE_CALL vkfuse_to_string(vkfuse_context* c, vkfuse_tensor x, vkfuse_text* out);
/// `details` is 0, or a sum of `VKFUSE_EXPLAIN_` flags.
VKFUSE_CALL vkfuse_explain(vkfuse_context* c, const vkfuse_tensor* tensors, size_t count, uint32_t details,
                           vkfuse_text* out);

// ---- Evaluation, events and streams.

/// Starts the work, and does not wait. Free intermediate tensors first: those that have a handle are stored.
VKFUSE_CALL vkfuse_eval(vkfuse_context* c, const vkfuse_tensor* tensors, size_t count);
/// The same, with an event to wait on.
VKFUSE_CALL vkfuse_eval_async(vkfuse_context* c, const vkfuse_tensor* tensors, size_t count,
                              vkfuse_event* out);
/// `data` is written by the call on the event that first finds it finished, and at no other time.
VKFUSE_CALL vkfuse_read_async(vkfuse_context* c, vkfuse_tensor x, void* data, size_t bytes,
                              vkfuse_event* out);
VKFUSE_CALL vkfuse_synchronize_async(vkfuse_context* c, vkfuse_device device, vkfuse_event* out);

VKFUSE_CALL vkfuse_event_ready(vkfuse_context* c, vkfuse_event event, bool* out);
VKFUSE_CALL vkfuse_event_wait(vkfuse_context* c, vkfuse_event event);
/// Running out of time is no failure: `finished` says which it was.
VKFUSE_CALL vkfuse_event_wait_for(vkfuse_context* c, vkfuse_event event, uint64_t nanoseconds,
                                  bool* finished);

/// A stream for `vkfuse_context::stream`.
VKFUSE_CALL vkfuse_stream_create(vkfuse_context* c, vkfuse_device device, vkfuse_stream* out);
VKFUSE_CALL vkfuse_stream_device(vkfuse_context* c, vkfuse_stream stream, vkfuse_device* out);
/// `event` may be NULL.
VKFUSE_CALL vkfuse_stream_flush(vkfuse_context* c, vkfuse_stream stream, vkfuse_event* event);
VKFUSE_CALL vkfuse_stream_synchronize(vkfuse_context* c, vkfuse_stream stream);

// ---- Buffers. Offsets and sizes are in bytes, and a `size` of `VKFUSE_NONE` reaches to the end.

/// A handle to the host's access to a buffer. `data` lasts until it is unmapped.
typedef struct vkfuse_mapping {
  uint64_t id;
  void* data;
  size_t bytes;
} vkfuse_mapping;

enum { VKFUSE_MAP_READ, VKFUSE_MAP_READ_WRITE };

/// The contents are undefined. `host_visible` prefers memory that can be mapped without a copy.
VKFUSE_CALL vkfuse_buffer_allocate(vkfuse_context* c, vkfuse_device device, int64_t size, bool host_visible,
                                   vkfuse_buffer* out);
VKFUSE_CALL vkfuse_buffer_size(vkfuse_context* c, vkfuse_buffer buffer, int64_t* out);
VKFUSE_CALL vkfuse_buffer_device(vkfuse_context* c, vkfuse_buffer buffer, vkfuse_device* out);
/// `strides` has `ndim` steps, in elements, or is NULL for row-major order.
VKFUSE_CALL vkfuse_buffer_view(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, vkfuse_dtype dtype,
                               const int64_t* shape, size_t ndim, const int64_t* strides, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_buffer_fill(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, int64_t size,
                               const void* pattern, size_t pattern_bytes);
VKFUSE_CALL vkfuse_buffer_clear(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, int64_t size);
VKFUSE_CALL vkfuse_buffer_copy_from(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset,
                                    vkfuse_buffer source, int64_t source_offset, int64_t size);
VKFUSE_CALL vkfuse_buffer_write(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, const void* data,
                                size_t bytes);
VKFUSE_CALL vkfuse_buffer_read(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, void* data,
                               size_t bytes);
VKFUSE_CALL vkfuse_buffer_read_async(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, void* data,
                                     size_t bytes, vkfuse_event* out);
VKFUSE_CALL vkfuse_buffer_map(vkfuse_context* c, vkfuse_buffer buffer, int64_t offset, int64_t size,
                              int32_t mode, vkfuse_mapping* out);
/// Gives the bytes back to the device, and frees the handle.
VKFUSE_CALL vkfuse_mapping_unmap(vkfuse_context* c, vkfuse_mapping mapping);
/// Computes `x` into the buffer, and does not wait; `event` may be NULL. With `consume` the call frees `x`,
/// even if it fails. That saves memory and traffic, since a tensor that has a handle must be stored as well.
VKFUSE_CALL vkfuse_eval_into(vkfuse_context* c, vkfuse_tensor x, bool consume, vkfuse_buffer buffer,
                             int64_t offset, vkfuse_event* event);

// ---- Sequences.

/// A function to record. It runs on the calling thread, and makes its calls with `c`. It borrows `arguments`
/// and fills `results`, all of which vkfuse frees. Any status but `VKFUSE_OK` ends the recording.
typedef vkfuse_status (*vkfuse_sequence_function)(vkfuse_context* c, void* user,
                                                  const vkfuse_tensor* arguments, vkfuse_tensor* results);

/// Of `examples`, one for each argument, only the shape and type count. A scalar stands for a number of type
/// float32, int32 or bool, which the function gets as a tensor with no axes.
VKFUSE_CALL vkfuse_sequence_record(vkfuse_context* c, vkfuse_device device, vkfuse_sequence_function function,
                                   void* user, const vkfuse_operand* examples, size_t count,
                                   size_t result_count, vkfuse_sequence* out);
VKFUSE_CALL vkfuse_sequence_replay(vkfuse_context* c, vkfuse_sequence sequence,
                                   const vkfuse_operand* arguments, size_t count, vkfuse_tensor* results,
                                   size_t result_count);
VKFUSE_CALL vkfuse_sequence_result_count(vkfuse_context* c, vkfuse_sequence sequence, size_t* out);
VKFUSE_CALL vkfuse_sequence_device(vkfuse_context* c, vkfuse_sequence sequence, vkfuse_device* out);
VKFUSE_CALL vkfuse_warm_up(vkfuse_context* c, const vkfuse_tensor* tensors, size_t count);
/// `warm_up` of a function, which is given as to `vkfuse_sequence_record`.
VKFUSE_CALL vkfuse_warm_up_function(vkfuse_context* c, vkfuse_device device,
                                    vkfuse_sequence_function function, void* user,
                                    const vkfuse_operand* examples, size_t count, size_t result_count);

// ---- Custom kernels and functions. A `reference` is the same computation on the host, for the reference
// device and `verify`. It may be called on any thread until the device is closed, and must not call vkfuse.

typedef struct vkfuse_custom_kernel_options {
  size_t size;
  const char* name;
  const int64_t* workgroup_size;
  size_t workgroup_axes;
  const uint32_t* constant_ids;  ///< Of the specialization constants that are given values.
  const vkfuse_scalar* constant_values;
  size_t constant_count;
  void (*reference)(void* user, const void* const* inputs, void* const* outputs,
                    const double* push_constants);
  void* user;
} vkfuse_custom_kernel_options;

typedef struct vkfuse_kernel_output {
  size_t size;
  vkfuse_dtype dtype;
  const int64_t* shape;
  size_t ndim;
  vkfuse_tensor starting_as;  ///< If set, in place of the three above.
} vkfuse_kernel_output;

typedef struct vkfuse_launch {
  size_t size;
  const vkfuse_tensor* inputs;
  size_t input_count;
  const vkfuse_kernel_output* outputs;
  size_t output_count;
  const vkfuse_operand* push_constants;
  size_t push_constant_count;
  const int64_t* groups;
  size_t group_axes;
  const int64_t* invocations;  ///< In place of `groups`. Default: one for each element of the first output.
  size_t invocation_axes;
  vkfuse_device device;  ///< Where a kernel that is given no tensor runs.
} vkfuse_launch;

typedef struct vkfuse_custom_function_options {
  size_t size;
  const char* name;
  vkfuse_dtype argument_dtype;
  vkfuse_dtype result_dtype;
  double (*reference)(void* user, const double* arguments);
  void* user;
} vkfuse_custom_function_options;

VKFUSE_CALL vkfuse_custom_kernel_from_glsl(vkfuse_context* c, const char* source,
                                           const vkfuse_custom_kernel_options* options,
                                           vkfuse_custom_kernel* out);
VKFUSE_CALL vkfuse_custom_kernel_from_spirv(vkfuse_context* c, const uint32_t* words, size_t count,
                                            const vkfuse_custom_kernel_options* options,
                                            vkfuse_custom_kernel* out);
/// Gives `launch->output_count` tensors.
VKFUSE_CALL vkfuse_custom_kernel_launch(vkfuse_context* c, vkfuse_custom_kernel kernel,
                                        const vkfuse_launch* launch, vkfuse_tensor* outs);
VKFUSE_CALL vkfuse_custom_function_create(vkfuse_context* c, const char* const* parameters, size_t count,
                                          const char* expression,
                                          const vkfuse_custom_function_options* options,
                                          vkfuse_custom_function* out);
VKFUSE_CALL vkfuse_custom_function_apply(vkfuse_context* c, vkfuse_custom_function function,
                                         const vkfuse_operand* arguments, size_t count, vkfuse_tensor* out);

// ---- Files.

/// A handle to an open safetensors file. Its lists last until it is freed.
typedef struct vkfuse_safetensors {
  uint64_t id;
  size_t count;
  const char* const* names;
  size_t metadata_count;
  const char* const* metadata;  ///< That many pairs of a key and its value.
} vkfuse_safetensors;

/// Reads a .npy file.
VKFUSE_CALL vkfuse_load(vkfuse_context* c, const char* file, vkfuse_device device, vkfuse_tensor* out);
/// Writes a .npy file.
VKFUSE_CALL vkfuse_save(vkfuse_context* c, const char* file, vkfuse_tensor x);
VKFUSE_CALL vkfuse_map_safetensors(vkfuse_context* c, const char* file, vkfuse_safetensors* out);
/// Copies one tensor of the file to a device.
VKFUSE_CALL vkfuse_load_safetensors(vkfuse_context* c, vkfuse_safetensors file, const char* name,
                                    vkfuse_device device, vkfuse_tensor* out);
VKFUSE_CALL vkfuse_safetensors_free(vkfuse_safetensors file);
/// `metadata` has `metadata_count` pairs of a key and its value.
VKFUSE_CALL vkfuse_save_safetensors(vkfuse_context* c, const char* file, const char* const* names,
                                    const vkfuse_tensor* tensors, size_t count, const char* const* metadata,
                                    size_t metadata_count);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming)
