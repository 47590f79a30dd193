#pragma once

// The primitives that combine many elements. They go from the first to the last, keep a total of floats in
// extended precision, and round it only to write it.

#include "backends/reference/array.hpp"
#include "ir/op.hpp"

namespace vkfuse::detail::reference {

/// `Sum`, `Prod`, `Max` or `Min`.
void reduce(Op op, const Step& step);
/// `ArgMax` or `ArgMin`.
void find_best(Op op, const Step& step);
/// `Scan`, or `SegmentScan` if there is a second operand.
void scan(const Step& step);
void matmul(const Step& step);
void witness(const Step& step);

}  // namespace vkfuse::detail::reference
