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

/// Whether each element of a sorted line starts a run of equal ones. Each NaN is a run.
Tensor starts_run(const char* name, const Tensor& sorted) {
  if (sorted.size() == 0) return cast(name, sorted, bool_);
  const Composer op(name);
  const Tensor later = sliced_along(name, sorted, 0, {.start = 1});
  const Tensor earlier = sliced_along(name, sorted, 0, {.stop = -1});
  const Tensor differs = op(Op::NotEqual, sort_keys(name, later), sort_keys(name, earlier));
  return padded(name, op(Op::BitwiseOr, differs, op(Op::NotEqual, later, later)), 0, {1, 0}, true);
}

Tensor lengths_of(const char* name, const Found& runs, std::int64_t size) {
  // A size of 2^31 wraps as an int32, and so does the difference, to the right value.
  const Tensor ends = successors(name, runs.positions, 0, static_cast<std::int32_t>(size));
  return binary(name, Op::Subtract, ends, runs.positions);
}

// These two record all their results. Those that the caller drops are never computed.

/// Has no index for each element, which might not fit where the elements do.
UniqueCountsResult values_and_counts(const char* name, const Tensor& x) {
  const Tensor sorted = sorted_values(name, reshaped(name, x, {Access::value(name, x).size}), 0);
  const Found runs = find_true(name, starts_run(name, sorted));
  return {.values = gather(name, sorted, runs.positions, 0), .counts = lengths_of(name, runs, x.size())};
}

UniqueAllResult all_results(const char* name, const Tensor& x) {
  const Value& value = Access::value(name, x);
  const Tensor flat = reshaped(name, x, {value.size});
  const Tensor order = sorting_indices(name, flat, 0);
  const Tensor starts = starts_run(name, gather(name, flat, order, 0));
  const Found runs = find_true(name, starts);

  const Tensor indices = gather(name, order, runs.positions, 0);
  const Tensor unset = fill(name, *value.runtime, flat.shape(), 0, int32);
  return {
      .values = gather(name, flat, indices, 0),
      .indices = indices,
      .inverse_indices = reshaped(name, scatter_distinct(name, unset, order, runs.latest, 0), value.shape),
      .counts = lengths_of(name, runs, value.size)};
}

}  // namespace

UniqueAllResult unique_all(const Tensor& x) { return all_results("unique_all", x); }

UniqueCountsResult unique_counts(const Tensor& x) { return values_and_counts("unique_counts", x); }

UniqueInverseResult unique_inverse(const Tensor& x) {
  UniqueAllResult all = all_results("unique_inverse", x);
  return {.values = std::move(all.values), .inverse_indices = std::move(all.inverse_indices)};
}

Tensor unique_values(const Tensor& x) { return values_and_counts("unique_values", x).values; }

}  // namespace vkfuse
