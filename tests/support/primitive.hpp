#pragma once

// Single primitives, without the rules of `ops/` around them.

#include <cstdint>
#include <vector>

#include "ir/op.hpp"
#include "tests/support/compare.hpp"

namespace vkfuse::test {

/// Records a primitive on its operands' device.
Tensor primitive(detail::Op op, DType dtype, const Shape& shape, const std::vector<Tensor>& operands,
                 const std::vector<std::int64_t>& attributes = {});

/// A primitive with its operands' values.
struct Primitive {
  detail::Op op;
  DType dtype;
  Shape shape;
  std::vector<HostTensor> operands;
  std::vector<std::int64_t> attributes;

  [[nodiscard]] HostTensor run(const Device& device) const;
  /// Whether it adds or multiplies many elements, in an order that the device chooses.
  [[nodiscard]] bool accumulates() const;
  /// For each element of `expected`, the reference's result, how far that of a device may be from it.
  [[nodiscard]] std::vector<Tolerance> bounds(const HostTensor& expected) const;
};

}  // namespace vkfuse::test
