// Sorting, searching and sets.

#include "bindings/c/call.hpp"
#include "vkfuse/searching.hpp"
#include "vkfuse/sets.hpp"
#include "vkfuse/sorting.hpp"

using namespace vkfuse;
using namespace vkfuse::c_api;

vkfuse_status vkfuse_sort(vkfuse_context* c, vkfuse_tensor x, int64_t axis, bool descending,
                          vkfuse_tensor* out) {
  return result(c, out, [&] { return sort(get(x), axis, {.descending = descending}); });
}

vkfuse_status vkfuse_argsort(vkfuse_context* c, vkfuse_tensor x, int64_t axis, bool descending,
                             vkfuse_tensor* out) {
  return result(c, out, [&] { return argsort(get(x), axis, {.descending = descending}); });
}

vkfuse_status vkfuse_top_k(vkfuse_context* c, vkfuse_tensor x, int64_t k, int64_t axis, bool largest,
                           vkfuse_tensor* values, vkfuse_tensor* indices) {
  return guard(c, [&] {
    const auto found = top_k(get(x), k, axis, {.largest = largest});
    give_each({found.values, found.indices}, {values, indices});
  });
}

vkfuse_status vkfuse_searchsorted(vkfuse_context* c, vkfuse_tensor x1, vkfuse_tensor x2, bool right_side,
                                  vkfuse_tensor sorter, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return searchsorted(get(x1), get(x2),
                        {.side = right_side ? Side::Right : Side::Left, .sorter = optional_tensor(sorter)});
  });
}

vkfuse_status vkfuse_nonzero(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* outs, size_t count) {
  return guard(c, [&] { give_all(nonzero(get(x)), span_of(outs, count)); });
}

vkfuse_status vkfuse_unique_values(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out) {
  return result(c, out, [&] { return unique_values(get(x)); });
}

vkfuse_status vkfuse_unique_counts(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* values,
                                   vkfuse_tensor* counts) {
  return guard(c, [&] {
    const auto found = unique_counts(get(x));
    give_each({found.values, found.counts}, {values, counts});
  });
}

vkfuse_status vkfuse_unique_inverse(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* values,
                                    vkfuse_tensor* inverse_indices) {
  return guard(c, [&] {
    const auto found = unique_inverse(get(x));
    give_each({found.values, found.inverse_indices}, {values, inverse_indices});
  });
}

vkfuse_status vkfuse_unique_all(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* values,
                                vkfuse_tensor* indices, vkfuse_tensor* inverse_indices,
                                vkfuse_tensor* counts) {
  return guard(c, [&] {
    const auto found = unique_all(get(x));
    give_each({found.values, found.indices, found.inverse_indices, found.counts},
              {values, indices, inverse_indices, counts});
  });
}
