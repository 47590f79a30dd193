#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "ir/custom.hpp"
#include "runtime/record.hpp"

namespace vkfuse::detail {

/// One checked call of the user's code, in the terms of ir/custom.hpp. No tensor in it is empty.
struct CustomCall {
  struct Item {
    Argument argument;
    Role role = Role::Read;
    ValueType type{.shape = {}, .size = 1};  ///< Of an output.
  };

  std::shared_ptr<const CustomProgram> program;
  Op op = Op::Function;  ///< Or `Launch`.
  std::vector<std::int64_t> attributes;
  std::vector<Item> arguments{};
  std::vector<ValueType> outputs{};  ///< A function has one.
};

/// Appends the call to this thread's stream, and returns its pending results.
std::vector<Tensor> record(const char* name, Runtime& runtime, const CustomCall& call);

}  // namespace vkfuse::detail
