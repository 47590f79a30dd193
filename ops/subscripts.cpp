// `x[key]` and `x[key] = value`.

#include <array>
#include <variant>

#include "ops/apply.hpp"
#include "ops/gather.hpp"
#include "ops/key.hpp"
#include "ops/lines.hpp"
#include "ops/scatter.hpp"
#include "ops/views.hpp"
#include "vkfuse/indexing.hpp"

namespace vkfuse {

using namespace detail;

namespace {

/// `x` with `values`, which have the region's shape, in its place.
Tensor assigned(const char* name, const Tensor& x, const Region& region, const Tensor& values) {
  if (values.size() == 0) return snapshot(name, x);
  if (region.whole) return values;
  const Value& base = Access::value(name, x);
  const std::array arguments = {Argument{.value = &base}, Argument{.value = &Access::value(name, values)}};
  return record(name, *base.runtime, Op::Assign, base.dtype, base.shape, arguments,
                std::span(region.attributes).first(2 * base.shape.size()));
}

/// `part`, the slice that a key takes, with `values` at the key's indices.
Tensor written(const char* name, const Tensor& part, const Selection::Indexed& indexed,
               const Tensor& values) {
  const auto& [order, merged, axis, indices, distinct] = indexed;
  const Tensor gathered = permuted(name, part, order);
  const Tensor writes = reshaped(name, values, with_length(merged, axis, indices.size()));
  const auto write = distinct ? scatter_distinct : scatter_last;
  const Tensor updated = write(name, reshaped(name, gathered, merged), indices, writes, axis);
  Order back = kInOrder;
  for (std::size_t k = 0; k < max_rank; ++k)
    back[static_cast<std::size_t>(order[k])] = static_cast<std::int64_t>(k);
  return permuted(name, reshaped(name, updated, gathered.shape()), back);
}

void check_devices(const char* name, const Tensor& x, std::span<const Subscript> key) {
  for (const Subscript& subscript : key) {
    if (const Tensor* tensor = std::get_if<Tensor>(&subscript)) {
      require_same_device(name, Access::value(name, x), Access::value(name, *tensor));
    }
  }
}

/// The mask that is the whole key, if there is one and `value` is the same for every element.
const Tensor* plain_mask(const char* name, std::span<const Subscript> key, TensorOrScalar value) {
  const Tensor* tensor = key.size() == 1 ? std::get_if<Tensor>(key.data()) : nullptr;
  const Value* values = value_of(name, value);
  const bool single = values == nullptr || values->shape.empty();
  return single && tensor != nullptr && Access::value(name, *tensor).dtype == bool_ ? tensor : nullptr;
}

}  // namespace

Tensor getitem(const Tensor& x, std::span<const Subscript> key) {
  const char* name = "getitem";
  check_devices(name, x, key);
  const Selection selection = resolve_key(name, Access::value(name, x).shape, key);
  Tensor part = sliced(name, x, std::span(selection.slices).first(x.ndim()));
  if (const auto& indexed = selection.indexed) {
    const Tensor merged = reshaped(name, permuted(name, part, indexed->order), indexed->merged);
    part = gather(name, merged, indexed->indices, indexed->axis);
  }
  return reshaped(name, part, selection.shape);
}

void setitem(Tensor& x, std::span<const Subscript> key, TensorOrScalar value) {
  const char* name = "setitem";
  check_devices(name, x, key);
  const Shape& shape = Access::value(name, x).shape;
  if (const Tensor* mask = plain_mask(name, key, value)) {
    check_mask(name, mask->shape(), shape, 0);
    Shape leading = mask->shape();
    while (leading.size() < shape.size()) leading.push_back(1);
    x = select(name, reshaped(name, *mask, leading), fitted(name, value, x, {}), x);
    return;
  }

  const Selection selection = resolve_key(name, shape, key);
  const auto slices = std::span(selection.slices).first(shape.size());
  const Region region = resolve_slices(name, shape, slices);
  const Tensor values = fitted(name, value, x, selection.shape);
  if (values.size() == 0) return;
  x = assigned(name, x, region,
               selection.indexed ? written(name, sliced(name, x, slices), *selection.indexed, values)
                                 : reshaped(name, values, region.shape));
}

void assign_slice(Tensor& x, std::span<const Slice> slices, TensorOrScalar value) {
  const char* name = "assign_slice";
  const Region region = resolve_slices(name, Access::value(name, x).shape, slices);
  x = assigned(name, x, region, fitted(name, value, x, region.shape));
}

}  // namespace vkfuse
