#pragma once

// The elementwise functions and the reductions as tables, for the tests that cover all of them.

#include <cstdint>
#include <string_view>
#include <vector>

#include "ir/dtype.hpp"
#include "tests/support/compare.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::test {

template <class Signature>
struct Function {
  std::string_view name;
  Signature* call;
  std::uint8_t kinds;  ///< Of the types that it takes.
  double ulps = 0;     ///< How far a float result may be from the reference's: OpenCL's full-profile bound.

  [[nodiscard]] bool takes(DType dtype) const { return (detail::info(dtype).kind & kinds) != 0; }
};

using UnaryFunction = Function<Tensor(const Tensor&)>;
using BinaryFunction = Function<Tensor(TensorOrScalar, TensorOrScalar)>;

const std::vector<UnaryFunction>& unary_functions();
const std::vector<BinaryFunction>& binary_functions();

struct ReductionFunction {
  std::string_view name;
  Tensor (*call)(const Tensor& x, const Axes& axes, bool keepdims);
  /// For each element of `expected`, the reference's float result for `x`, how far that of a device may be
  /// from it, whatever its order of operations. Null if not at all.
  std::vector<Tolerance> (*bounds)(const Tensor& x, const Axes& axes, const HostTensor& expected) = nullptr;
};

const std::vector<ReductionFunction>& reduction_functions();

}  // namespace vkfuse::test
