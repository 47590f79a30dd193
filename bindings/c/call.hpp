#pragma once

// What every C function is made of: a guard that turns exceptions into a status, and checked conversions of
// its arguments and results.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <source_location>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "bindings/c/handles.hpp"
#include "vkfuse/axes.hpp"
#include "vkfuse/buffer.hpp"
#include "vkfuse/random.hpp"
#include "vkfuse/scalar.hpp"
#include "vkfuse/stream.hpp"
#include "vkfuse/vkfuse.h"

namespace vkfuse::c_api {

/// A failure that is found here rather than in C++. The guard puts the C function's name before its message.
struct Refusal : std::runtime_error {
  Refusal(vkfuse_status code, const std::string& message) : std::runtime_error(message), status(code) {}
  vkfuse_status status;
};

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(const Parts&... parts) {
  throw Refusal(VKFUSE_INVALID_ARGUMENT, absl::StrCat(parts...));
}

/// Runs `body` on the context's stream. Whatever it throws becomes a status, and the context's error text.
vkfuse_status guard(vkfuse_context* context, absl::FunctionRef<void()> body,
                    std::source_location caller = std::source_location::current()) noexcept;

/// Joins `parts` in `place`, ended by a zero byte. If they are too long, whole characters give way to "...".
void write_text(std::span<char> place, std::initializer_list<std::string_view> parts) noexcept;

// ---- Handles.

using GeneratorRef = std::shared_ptr<random::Generator>;

/// The table of a C handle type. One that only a single file uses is declared there.
template <class Handle>
struct TableOf;
template <>
struct TableOf<vkfuse_tensor> : Table<Tensor, Kind::Tensor> {};
template <>
struct TableOf<vkfuse_device> : Table<Device, Kind::Device> {};
template <>
struct TableOf<vkfuse_buffer> : Table<Buffer, Kind::Buffer> {};
template <>
struct TableOf<vkfuse_event> : Table<Event, Kind::Event> {};
template <>
struct TableOf<vkfuse_stream> : Table<Stream, Kind::Stream> {};
template <>
struct TableOf<vkfuse_generator> : Table<GeneratorRef, Kind::Generator> {};
template <>
struct TableOf<vkfuse_text> : Table<std::shared_ptr<const std::string>, Kind::Text> {};

template <class Handle>
auto get(Handle handle) {
  return TableOf<Handle>::get(handle.id);
}

/// `get`, which frees the handle too.
template <class Handle>
auto take(Handle handle) {
  auto object = TableOf<Handle>::take(handle.id);
  if (!object) refuse_handle(handle.id, TableOf<Handle>::kKind);
  return std::move(*object);
}

template <class Handle>
vkfuse_status release(Handle handle) noexcept {
  return handle.id == 0 || TableOf<Handle>::take(handle.id) ? VKFUSE_OK : VKFUSE_INVALID_HANDLE;
}

// ---- Pointers.

/// The place for a result.
template <class T>
T& at(T* pointer) {
  if (pointer == nullptr) refuse("the pointer for a result is NULL");
  return *pointer;
}

template <class T>
std::span<T> span_of(T* elements, std::size_t count) {
  if (count > PTRDIFF_MAX / sizeof(T)) refuse("no array has a length of ", count);
  if (elements == nullptr && count != 0) refuse("an array of length ", count, " is NULL");
  return {elements, count};
}

/// Reserves nothing, so that a length which is far too great ends at the first bad element.
template <class T, class Convert>
auto convert_all(const T* elements, std::size_t count, const Convert& convert) {
  std::vector<decltype(convert(*elements))> converted;
  std::ranges::transform(span_of(elements, count), std::back_inserter(converted), convert);
  return converted;
}

inline std::span<const std::byte> bytes_of(const void* data, std::size_t bytes) {
  return span_of(static_cast<const std::byte*>(data), bytes);
}
inline std::span<std::byte> bytes_of(void* data, std::size_t bytes) {
  return span_of(static_cast<std::byte*>(data), bytes);
}

const char* to_chars(const char* text, const char* what);

/// A struct that carries its size. Each has had only one so far; when one grows, accept its earlier sizes
/// here.
template <class Struct>
Struct& sized(Struct* given) {
  if (given == nullptr) refuse("the pointer to a struct is NULL");
  if (given->size != sizeof(Struct))
    refuse("a struct has its size set to ", given->size, ", not to its sizeof, ", sizeof(Struct));
  return *given;
}

template <class Options>
Options read_options(const Options* options) {
  return options == nullptr ? Options{} : sized(options);
}

// ---- Arguments.

/// `value` of a C enumeration that starts at `first`, in the C++ one that has the same order and ends at
/// `last`.
template <class Enum>
Enum to_enum(std::int32_t value, std::int32_t first, Enum last, const char* what) {
  if (value < first || value - first > static_cast<std::int32_t>(last))
    refuse(value, " is not a valid ", what);
  return static_cast<Enum>(value - first);
}

DeviceOptions to_device_options(const vkfuse_device_options* options);

DType to_dtype(vkfuse_dtype dtype);
std::optional<DType> optional_dtype(vkfuse_dtype dtype);
inline vkfuse_dtype from_dtype(DType dtype) { return VKFUSE_BOOL + static_cast<vkfuse_dtype>(dtype); }

inline std::optional<std::int64_t> optional_int(std::int64_t value) {
  return value == VKFUSE_NONE ? std::nullopt : std::optional(value);
}

/// An array that has `each` numbers for each of `axes` axes.
std::span<const std::int64_t> per_axis(const std::int64_t* numbers, std::size_t axes, std::size_t each = 1);
Shape to_shape(const std::int64_t* lengths, std::size_t ndim);
Axes to_axes(const std::int64_t* axes, std::size_t count);

inline bool is_none(vkfuse_tensor handle) { return handle.id == 0; }
std::optional<Tensor> optional_tensor(vkfuse_tensor handle);
std::vector<Tensor> get(const vkfuse_tensor* handles, std::size_t count);

/// The scalar in an operand, if it is one.
std::optional<Scalar> find_scalar(vkfuse_operand operand);
Scalar to_scalar(vkfuse_scalar scalar);

/// Holds the tensor that a `TensorOrScalar` only refers to.
class Operand {
 public:
  explicit Operand(vkfuse_operand operand)
      : scalar_(find_scalar(operand)), tensor_(scalar_ ? Tensor() : get(operand)) {}
  operator TensorOrScalar() const { return scalar_ ? TensorOrScalar(*scalar_) : TensorOrScalar(tensor_); }

 private:
  std::optional<Scalar> scalar_;
  Tensor tensor_;
};

/// The same, for an array.
class Operands {
 public:
  Operands(const vkfuse_operand* operands, std::size_t count);
  Operands(const Operands&) = delete;
  Operands& operator=(const Operands&) = delete;
  operator std::span<const TensorOrScalar>() const { return references_; }

 private:
  std::vector<Operand> held_;
  std::vector<TensorOrScalar> references_;
};

// ---- Results.

void give(std::string text, vkfuse_text& place);

/// Writes `value`, or a new handle to it.
template <class Value, class Out>
void give(Value&& value, Out& place) {
  if constexpr (std::is_arithmetic_v<Out>) {
    place = value;
  } else {
    place = {TableOf<Out>::add(std::forward<Value>(value))};
  }
}

/// Gives an event, if the caller wants one.
inline void offer(const Event& event, vkfuse_event* place) {
  if (place != nullptr) give(event, *place);
}

void check_room(std::size_t results, std::size_t places);
/// These give a handle to every tensor, or to none.
void give_all(const std::vector<Tensor>& tensors, std::span<vkfuse_tensor> places);
void give_each(const std::vector<Tensor>& tensors, std::initializer_list<vkfuse_tensor*> places);

/// `guard` for a function with one result. Nothing is run if it has no place.
template <class Out, class Body>
vkfuse_status result(vkfuse_context* context, Out* out, const Body& body,
                     std::source_location caller = std::source_location::current()) noexcept {
  const auto checked = [&] {
    Out& place = at(out);
    give(body(), place);
  };
  return guard(context, checked, caller);
}

}  // namespace vkfuse::c_api
