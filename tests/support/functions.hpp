#pragma once

// The elementwise functions and the reductions as tables, for the tests that cover all of them.

#include <cstdint>
#include <string_view>
#include <vector>

#include "ir/dtype.hpp"
#include "tests/support/compare.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::test {

/// How far a function may be from the true value in the type that it is computed in, float32 or float64.
struct Accuracy {
  double ulps = 0;      ///< OpenCL's full-profile bound, where it has one.
  double epsilons = 0;  ///< Beside that, absolutely: for a result that is a difference of rounded terms.
  bool exact_wholes =
      false;  ///< The bound applies only past the whole numbers that the type holds without gaps.

  /// How far a result of `dtype` may then be from the reference's, which is `expected`.
  [[nodiscard]] Tolerance tolerance(DType dtype, double expected) const;
};

template <class Signature>
struct Function {
  std::string_view name;
  Signature* call;
  std::uint8_t kinds;  ///< Of the types that it takes.
  Accuracy accuracy = {};

  [[nodiscard]] bool takes(DType dtype) const { return (detail::info(dtype).kind & kinds) != 0; }
};

using UnaryFunction = Function<Tensor(const Tensor&)>;
using BinaryFunction = Function<Tensor(TensorOrScalar, TensorOrScalar)>;

const std::vector<UnaryFunction>& unary_functions();
const std::vector<BinaryFunction>& binary_functions();

/// Of the function with this name; exact if there is none.
Accuracy accuracy_of(std::string_view name);

struct ReductionFunction {
  std::string_view name;
  Tensor (*call)(const Tensor& x, const Axes& axes, bool keepdims);
};

const std::vector<ReductionFunction>& reduction_functions();

}  // namespace vkfuse::test
