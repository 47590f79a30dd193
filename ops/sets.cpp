#include "vkfuse/sets.hpp"

#include <utility>

#include "ops/composer.hpp"
#include "ops/gather.hpp"
#include "ops/lines.hpp"
#include "ops/scatter.hpp"
#include "ops/searching.hpp"
#include "ops/sorting.hpp"
#include "ops/views.hpp"

namespace vkfuse {

using namespace detail;

namespace {

/// Whether each of some sorted elements starts a run of equal ones.
Tensor starts_run(const char* name, const Tensor& sorted) {
  const Composer op(name);
  const Tensor keys = sort_keys(name, sorted);
  const Tensor position = iota(name, *Access::value(name, sorted).runtime, sorted.shape());
  const Tensor previous = gather(name, keys, op.subtract(position, 1), 0);
  const Tensor differs = op(Op::NotEqual, keys, previous);
  const Tensor starts = op(Op::BitwiseOr, differs, op.equal(position, 0));
  return op(Op::BitwiseOr, starts, op(Op::NotEqual, sorted, sorted));
}

/// Records all four results. Those that the caller drops are never computed.
UniqueAllResult unique(const char* name, const Tensor& x) {
  const Value& value = Access::value(name, x);
  const Tensor flat = reshaped(name, x, {value.size});
  const Tensor order = sorting_indices(name, sort_keys(name, flat), 0, value.size);
  const Tensor starts = starts_run(name, gather(name, flat, order, 0));
  const Found runs = find_true(name, starts);

  const Tensor indices = gather(name, order, runs.positions, 0);
  const Tensor unset = fill(name, *value.runtime, flat.shape(), 0, int32);
  const Tensor ends = successors(name, runs.positions, 0, value.size);
  return {
      .values = gather(name, flat, indices, 0),
      .indices = indices,
      .inverse_indices = reshaped(name, scatter_distinct(name, unset, order, runs.latest, 0), value.shape),
      .counts = binary(name, Op::Subtract, ends, runs.positions)};
}

}  // namespace

UniqueAllResult unique_all(const Tensor& x) { return unique("unique_all", x); }

UniqueCountsResult unique_counts(const Tensor& x) {
  UniqueAllResult all = unique("unique_counts", x);
  return {.values = std::move(all.values), .counts = std::move(all.counts)};
}

UniqueInverseResult unique_inverse(const Tensor& x) {
  UniqueAllResult all = unique("unique_inverse", x);
  return {.values = std::move(all.values), .inverse_indices = std::move(all.inverse_indices)};
}

Tensor unique_values(const Tensor& x) { return unique("unique_values", x).values; }

}  // namespace vkfuse
