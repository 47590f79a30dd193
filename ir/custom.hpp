#pragma once

// The user's code in a trace. A call may have more arguments than an operation has operands, so they form a
// list:
//
//   %1 = argument (a scalar that ends the list), x    Attribute: its `Role`. Its type and shape are the
//   %2 = argument %1, y                               argument's if that is an output.
//   %3 = custom_function %2                           Attributes: the program's `id`.
//
// A kernel ends in `custom_kernel`, whose further attributes are its groups along x, y and z, and then one
// `output` of it for each written argument, whose number is the attribute. A call is recorded in one piece,
// and only `custom_function` and `output` are ever held.

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ir/trace.hpp"

namespace vkfuse {
struct ReferenceCall;
}  // namespace vkfuse

namespace vkfuse::detail {

/// A kernel's arguments are its buffers, in the order of their bindings, and then its push constants.
enum class Role : std::uint8_t {
  Read,
  Write,     ///< An output in new memory. The operand is a scalar zero, which only the reference uses.
  Update,    ///< An output that starts as the operand.
  Constant,  ///< A scalar, or a `Broadcast` of one.
};

constexpr bool is_written(Role role) { return role == Role::Write || role == Role::Update; }

/// A user's kernel, or a function for one type, once it has been compiled and checked. It never changes.
struct CustomProgram : std::enable_shared_from_this<CustomProgram> {
  using Id = std::array<std::int64_t, 2>;

  Id id{};           ///< Programs with the same one can stand in for each other.
  std::string name;  ///< On one line and with no backslash, so it can stand in a GLSL comment.
  /// A function's definition. For a kernel, a text that stands for `spirv` in the pipeline cache.
  std::string glsl;

  std::string symbol;  ///< Of a function: its name in `glsl`.
  std::function<double(std::span<const double>)> function_rule;

  std::vector<std::uint32_t> spirv;  ///< Of a kernel, like the rest: specialized, and entered at "main".
  int group_size = 1;
  struct Buffer {
    bool written = false;
    std::int64_t stride = 0;  ///< The bytes of an element of its open array, or 0.
  };
  std::vector<Buffer> buffers;
  std::vector<int> constant_words;  ///< For each push constant, its place in the block.
  int block_words = 0;
  std::function<void(const ReferenceCall&)> kernel_rule;

  [[nodiscard]] bool has_rule() const { return function_rule || kernel_rule; }
};

/// A hash of `bytes` that is wide enough to stand for them.
CustomProgram::Id id_of(std::span<const std::byte> bytes);
std::string to_hex(const CustomProgram::Id& id);

/// The program of a `Function` or a `Launch`.
const CustomProgram& program_of(const Trace& trace, const OperationDescription& call);

/// The slots of a call's `Argument` operations, in order.
std::vector<std::size_t> arguments_of(const Trace& trace, const OperationDescription& call);

inline Role role_of(const Trace& trace, const OperationDescription& argument) {
  return static_cast<Role>(trace.attributes(argument)[0]);
}

/// Throws `ErrorCode::Internal` unless the operation is a well-formed part of a call.
void verify_custom(const Trace& trace, std::size_t slot);

}  // namespace vkfuse::detail
