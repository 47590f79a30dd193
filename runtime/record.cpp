// The way of one operation into its stream's window. It is all in this file, members of `Window` and `Stream`
// included, so that the compiler makes it one function: the calls between them were a sixth of its cost.

#include "runtime/record.hpp"

#include <algorithm>

#include "runtime/custom_call.hpp"
#include "runtime/observer.hpp"
#include "runtime/process.hpp"
#include "runtime/runtime.hpp"

namespace vkfuse::detail {
namespace {

using Source = Operand::Source;

// `push_back` into capacity that has been reserved, without the check.
template <class T>
void push(std::vector<T>& items, const std::type_identity_t<T>& item) {
  if (items.data() + items.size() == items.data() + items.capacity()) __builtin_unreachable();
  items.push_back(item);
}

[[noreturn, gnu::noinline]] void fail_shape(const char* name, const Shape& shape) {
  if (std::ranges::any_of(shape, [](std::int64_t length) { return length < 0; })) {
    fail(ErrorCode::InvalidArgument, name, ": the shape ", shape, " has a negative length");
  }
  fail(ErrorCode::Unsupported, name, ": the shape ", shape, " is too large: a tensor has at most ",
       kMaxElements, " elements; work on it in parts");
}

inline ValueType checked_type(const char* name, DType dtype, const Shape& shape) {
  std::int64_t size = 1;
  for (const std::int64_t length : shape) {
    if (length < 0 || length > kMaxElements) fail_shape(name, shape);
    size = std::min(size * length, kMaxElements + 1);  // saturates, as a later length may be zero
  }
  if (size > kMaxElements) fail_shape(name, shape);
  return {.shape = shape, .size = size, .dtype = dtype, .uniform = false};
}

[[noreturn, gnu::noinline]] void fail_devices(const char* name, const Runtime& a, const Runtime& b) {
  fail(ErrorCode::InvalidArgument, name, ": the tensors are on different devices: '", a.backend().info().name,
       "' and a separately opened '", b.backend().info().name, "'; move one with to_device");
}

[[noreturn, gnu::noinline]] void fail_size(const char* name, const Runtime& runtime, const ValueType& type) {
  fail(ErrorCode::Unsupported, name, ": ", type.dtype, type.shape, " takes ",
       describe_bytes(storage_bytes(type.dtype, type.size)), ", but the largest tensor on '",
       runtime.backend().info().name, "' is ", describe_bytes(runtime.limits().max_tensor_bytes),
       "; work on it in parts");
}

thread_local int wide_scopes = 0;

[[gnu::noinline]] void check_oversize(const char* name, const Runtime& runtime, Op op, const ValueType& type,
                                      std::span<const Argument> arguments) {
  // All that it reads must be bound at once, since nothing of it can be stored to make room.
  constexpr int kAmpleBindings = 16;
  const auto tensors = std::ranges::count_if(arguments, [](const Argument& x) { return x.value != nullptr; });
  const OpClass kind = info(op).op_class;
  const bool fuses = kind == OpClass::Elementwise || kind == OpClass::Generator || kind == OpClass::View;
  if (wide_scopes == 0 || !fuses || (tensors > 1 && runtime.limits().max_bindings < kAmpleBindings)) {
    fail_size(name, runtime, type);
  }
}

[[noreturn, gnu::noinline]] void fail_type(const char* name, const Runtime& runtime, DType dtype) {
  fail(ErrorCode::Unsupported, name, ": '", runtime.backend().info().name, "' has no ", dtype,
       "; use a 32-bit type, or another device");
}

inline void check_type(const char* name, const Runtime& runtime, DType dtype) {
  if (!runtime.limits().has(dtype)) fail_type(name, runtime, dtype);
}

// The slow way, for operands that carry checks, follow a buffer or are observed.
[[gnu::noinline]] void pass_on(const Sighting& sighting) {
  SharedFaults faults;
  for (const Argument& argument : sighting.arguments) {
    if (argument.value != nullptr) faults = merge(faults, faults_of(sighting.name, *argument.value));
  }
  for (const Tensor& result : sighting.results) Access::unshared_value(result).faults = faults;
  tell_observers(sighting);
}

}  // namespace

void Window::append(Op op, Value& result, std::span<const Argument> arguments,
                    std::span<const std::int64_t> attributes) {
  if (size() == room_) make_room();

  std::array<Operand, kMaxOperands> operands{};
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const Argument& argument = arguments[k];
    if (argument.value == nullptr) {
      operands[k] = Operand(Source::Scalar, scalars_.size());
      push(scalars_, argument.scalar);
      push(trace_.scalars, argument.scalar_dtype);
    } else if (argument.value->pending.load(std::memory_order_acquire)) {
      operands[k] = Operand(Source::Result, argument.value->slot);
      ++results_[argument.value->slot].uses;
    } else {
      operands[k] = input(*argument.value);
    }
  }

  result.slot = static_cast<std::uint32_t>(size());
  push(trace_.operations, {op, result.dtype, static_cast<std::uint8_t>(result.shape.size()),
                           static_cast<std::uint8_t>(attributes.size()),
                           static_cast<std::uint32_t>(trace_.words.size()), operands});
  for (const std::int64_t length : result.shape) push(trace_.words, length);
  for (const std::int64_t attribute : attributes) push(trace_.words, attribute);
  push(trace_.held, 1);
  push(results_, {&result, 1});
  ++held_;
}

std::size_t Window::storage_slot(Storage* storage) {
  // Most storages belong to one tensor, and one that is already here would be counted twice.
  if (!Memory::is_unique(*storage)) {
    for (std::size_t slot = storages_.size(); slot-- > 0;) {
      if (storages_[slot] == storage) return slot;
    }
  }
  push(storages_, Memory::retain(storage));
  storage->windows.fetch_add(1, std::memory_order_relaxed);
  push(storage_uses_, {0, -1});
  push(trace_.storages, {static_cast<std::uint32_t>(storage->bytes), 0});
  unchecked_bytes_ += storage->bytes;
  return storages_.size() - 1;
}

Operand Window::input(const Value& value) {
  const auto storage = static_cast<std::uint16_t>(storage_slot(value.storage));
  StorageUse& use = storage_uses_[storage];
  ++use.uses;
  for (int slot = use.last_input; slot >= 0; slot = previous_input_[slot]) {
    if (describes(trace_.inputs[slot], value)) return {Source::Input, static_cast<std::size_t>(slot)};
  }

  const std::size_t slot = trace_.inputs.size();
  const std::size_t rank = value.shape.size();
  push(previous_input_, std::exchange(use.last_input, static_cast<int>(slot)));
  push(trace_.inputs, {value.dtype, static_cast<std::uint8_t>(rank), storage,
                       static_cast<std::uint32_t>(trace_.words.size())});
  for (const std::int64_t length : value.shape) push(trace_.words, length);
  for (std::size_t axis = 0; axis < rank; ++axis) push(trace_.words, value.layout.strides[axis]);
  push(trace_.words, value.layout.offset);
  return {Source::Input, slot};
}

bool Window::describes(const InputDescription& input, const Value& value) const {
  const std::size_t rank = value.shape.size();
  if (input.rank != rank || input.dtype != value.dtype) return false;
  const std::int64_t* words = &trace_.words[input.first_word];
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (words[axis] != value.shape[axis] || words[rank + axis] != value.layout.strides[axis]) return false;
  }
  return words[2 * rank] == value.layout.offset;
}

// The value stays on the free list until `commit`, so that a failure in between leaks nothing.
inline Value& Stream::next_value(const ValueType& type) {
  if (free_values_ == nullptr) add_value();
  static_cast<ValueType&>(*free_values_) = type;
  return *free_values_;
}

inline Value* Stream::commit(Value& value, bool pending, Storage* storage) noexcept {
  free_values_ = value.next_free;
  value.handles.store(1, std::memory_order_relaxed);
  value.pending.store(pending, std::memory_order_relaxed);
  value.storage = storage;
  if (live_values_++ == 0) keep_open();
  return &value;
}

inline void Stream::note_first_operation() {
  if (runtime_->timeline().is_filled()) [[unlikely]] {
    first_recorded_ = Timeline::now();
  }
}

Value* Stream::record(Op op, const ValueType& type, std::span<const Argument> arguments,
                      std::span<const std::int64_t> attributes) {
  const std::scoped_lock lock(mutex_);
  if (cutter_.should_cut(op, window_.size()) || window_.pins_more_than(pinned_bytes_cap_)) [[unlikely]] {
    cut();
  }
  if (window_.size() == 0) note_first_operation();
  Value& value = next_value(type);
  window_.append(op, value, arguments, attributes);
  ++stats_.ops;
  return commit(value, true, nullptr);
}

// The call goes into one window whole, since its arguments have no values of their own.
std::vector<Tensor> Stream::record(const CustomCall& call) {
  const std::size_t count = call.arguments.size() + 1 + call.outputs.size();
  std::vector<Tensor> results;
  results.reserve(call.outputs.size() + 1);
  std::vector<Value> links(call.arguments.size() + 1);

  const std::scoped_lock lock(mutex_);
  const auto is_full = [&] { return window_.size() + count > Window::kCapacity; };
  if (cutter_.should_cut(call.op, window_.size()) || is_full() || window_.pins_more_than(pinned_bytes_cap_))
    cut();
  if (is_full()) fail_full();
  if (window_.size() == 0) note_first_operation();
  window_.reserve(count);
  window_.add_program(call.program);
  for (std::size_t k = 0; k <= call.outputs.size(); ++k) {
    if (live_values_ + k >= values_.size()) add_value();
  }

  // Nothing below can fail.
  Argument list;
  const auto link = [&](Value& value, Op op, const ValueType& type, std::span<const Argument> arguments,
                        std::span<const std::int64_t> attributes) {
    static_cast<ValueType&>(value) = type;
    value.pending.store(true, std::memory_order_relaxed);
    window_.append(op, value, arguments, attributes);
    list = {.value = &value};
  };
  const auto result = [&](Op op, const ValueType& type, std::span<const std::int64_t> attributes) {
    Value& value = next_value(type);
    window_.append(op, value, {&list, 1}, attributes);
    results.push_back(Access::adopt(commit(value, true, nullptr)));
  };
  for (std::size_t k = 0; k < call.arguments.size(); ++k) {
    const CustomCall::Item& item = call.arguments[k];
    const auto role = static_cast<std::int64_t>(item.role);
    link(links[k], Op::Argument, item.type, std::array{list, item.argument}, {&role, 1});
  }
  if (call.op == Op::Function) {
    result(Op::Function, call.outputs[0], call.attributes);
  } else {
    link(links.back(), Op::Launch, {.shape = {}, .size = 1}, std::array{list}, call.attributes);
    for (std::int64_t k = 0; k < std::ssize(call.outputs); ++k) result(Op::Output, call.outputs[k], {&k, 1});
  }
  for (const Value& value : links) {
    if (value.pending.load(std::memory_order_relaxed)) window_.forget(value.slot);
  }
  ++stats_.ops;
  return results;
}

Tensor Stream::adopt(const ValueType& type, Storage* storage) {
  return adopt(type, storage, type.size == 0 ? Layout{} : dense_layout(type.shape));
}

Tensor Stream::adopt(const ValueType& type, Storage* storage, const Layout& layout) {
  const std::scoped_lock lock(mutex_);
  Value& value = next_value(type);
  value.layout = layout;
  return Access::adopt(commit(value, false, storage != nullptr ? Memory::retain(storage) : nullptr));
}

void check_fits(const char* name, const Runtime& runtime, const ValueType& type) {
  if (!runtime.limits().fits(type.dtype, type.size)) fail_size(name, runtime, type);
}

WideIntermediates::WideIntermediates(const char* name, const Runtime& runtime, DType dtype,
                                     const Shape& shape) {
  check_type(name, runtime, dtype);
  check_fits(name, runtime, checked_type(name, dtype, shape));
  ++wide_scopes;
}

WideIntermediates::~WideIntermediates() { --wide_scopes; }

[[gnu::flatten]] Tensor record(const char* name, Runtime& runtime, Op op, DType dtype, const Shape& shape,
                               std::span<const Argument> arguments,
                               std::span<const std::int64_t> attributes) {
  check_type(name, runtime, dtype);
  ValueType type = checked_type(name, dtype, shape);
  // A view needs no memory, but for a reshape that strides cannot express.
  const bool view = info(op).op_class == OpClass::View;
  type.uniform = view && (arguments[0].value == nullptr || arguments[0].value->uniform);
  if ((!view || (op == Op::Reshape && !type.uniform)) && !runtime.limits().fits(dtype, type.size))
      [[unlikely]] {
    check_oversize(name, runtime, op, type, arguments);
  }

  check_not_forked();
  Stream& stream = runtime.streams().current();
  bool checked = false;
  for (const Argument& argument : arguments) {
    const Value* value = argument.value;
    if (value == nullptr) continue;
    checked |= value->faults != nullptr;
    if (value->home == &stream) continue;
    if (value->runtime != &runtime) fail_devices(name, runtime, *value->runtime);
    // Before taking our own lock: two threads that need each other's results would deadlock.
    value->home->materialize(*value);
  }
  Tensor result = type.size == 0 ? stream.adopt(type, nullptr)
                                 : Access::adopt(stream.record(op, type, arguments, attributes));
  // A witness is itself part of a check, and a chain of those would grow without end.
  if (checked && op != Op::Witness) pass_on({name, op, arguments, attributes, {&result, 1}});
  return result;
}

Tensor upload(const char* name, Runtime& runtime, DType dtype, const Shape& shape,
              std::span<const std::byte> bytes) {
  check_type(name, runtime, dtype);
  const ValueType type = checked_type(name, dtype, shape);
  if (std::ssize(bytes) != type.size * info(dtype).bytes) {
    fail(ErrorCode::InvalidArgument, name, ": ", bytes.size() / itemsize(dtype),
         " elements do not fill the shape ", shape, ", which has ", type.size);
  }
  check_fits(name, runtime, type);

  check_not_forked();
  StorageRef storage;
  if (type.size != 0) {
    runtime.retry_when_out_of_memory(
        [&] { storage = {runtime.memory(), runtime.memory().allocate(storage_bytes(dtype, type.size))}; });
    runtime.backend().upload(*storage.get(), bytes);
    runtime.traffic().uploaded.add(std::ssize(bytes));
  }
  return runtime.streams().current().adopt(type, storage.get());
}

ValueType stored_type(const char* name, const Runtime& runtime, DType dtype, const Shape& shape) {
  check_type(name, runtime, dtype);
  const ValueType type = checked_type(name, dtype, shape);
  check_fits(name, runtime, type);
  return type;
}

Tensor copy_of(const char* name, const Value& value) {
  const Argument argument{.value = &value};
  return record(name, *value.runtime, Op::Copy, value.dtype, value.shape, {&argument, 1});
}

std::vector<Tensor> record(const char* name, Runtime& runtime, const CustomCall& call) {
  check_not_forked();
  Stream& stream = runtime.streams().current();
  std::vector<Argument> arguments;
  for (const CustomCall::Item& item : call.arguments) {
    const Value* value = arguments.emplace_back(item.argument).value;
    if (value == nullptr || value->home == &stream) continue;
    if (value->runtime != &runtime) fail_devices(name, runtime, *value->runtime);
    value->home->materialize(*value);
  }
  std::vector<Tensor> results = stream.record(call);
  pass_on({name, call.op, arguments, call.attributes, results});
  return results;
}

}  // namespace vkfuse::detail
