#pragma once

// Some composites must store intermediates that are larger than their operands and their results. Where one
// buffer could not hold those, they work in parts. The parts follow from shapes and the device alone.

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "vkfuse/manipulation.hpp"

namespace vkfuse::detail {

/// How many elements of `dtype` one tensor can have on the device of `x`.
std::int64_t room_for(const char* name, const Tensor& x, DType dtype);

/// Throws if the whole result would not fit, before any part of it is recorded.
void check_result(const char* name, const Tensor& x, DType dtype, const Shape& shape);

/// Where to halve a `length` of two or more. If it can, the second half starts at a whole vector.
std::int64_t middle_of(std::int64_t length);

/// Joins what `make` gives for each half of the longest axis of `shape`, which has several elements.
Tensor in_halves(const char* name, const Shape& shape,
                 absl::FunctionRef<Tensor(std::size_t axis, const Slice& half)> make);

}  // namespace vkfuse::detail
