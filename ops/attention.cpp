#include <algorithm>
#include <array>
#include <cmath>

#include "ir/kernel.hpp"
#include "ops/axes.hpp"
#include "ops/composer.hpp"
#include "ops/views.hpp"
#include "runtime/runtime.hpp"
#include "vkfuse/nn.hpp"

namespace vkfuse::nn {

using namespace detail;

namespace {

constexpr Composer kOp("attention");
/// A query and its result are held in registers, by code whose length grows with theirs.
constexpr std::int64_t kMaxDepth = 1024;

std::int64_t from_end(const Shape& shape, std::size_t places) {
  return places <= shape.size() ? shape[shape.size() - places] : 1;
}

Shape with_end(Shape shape, std::size_t places, std::int64_t length) {
  if (places <= shape.size()) shape[shape.size() - places] = length;
  return shape;
}

Shape result_shape(const Shape& query, const Shape& key, const Shape& value) {
  const auto refuse = [&](ErrorCode code, const auto&... why) {
    fail(code, "attention: the query is ", query, ", the key ", key, " and the value ", value, ", but ",
         why...);
  };
  constexpr ErrorCode kInvalid = ErrorCode::InvalidArgument;
  if (std::min({query.size(), key.size(), value.size()}) < 2)
    refuse(kInvalid, "each needs at least two axes");
  if (from_end(query, 1) != from_end(key, 1)) refuse(kInvalid, "queries and keys must have one depth");
  if (from_end(key, 2) != from_end(value, 2)) refuse(kInvalid, "there must be one value for each key");
  if (std::max(from_end(key, 1), from_end(value, 1)) > kMaxDepth) {
    refuse(ErrorCode::Unsupported, "a head is at most ", kMaxDepth, " deep; use matmul and softmax");
  }
  const std::int64_t heads = from_end(query, 3);
  Shape shape = with_end(query, 1, from_end(value, 1));
  for (const Shape* other : {&key, &value}) {
    const std::int64_t own = from_end(*other, 3);
    if (heads > 1 && (own == 0 || heads % own != 0))
      refuse(kInvalid, "the heads of keys and values must divide those of the queries");
    const Shape leading = with_end(with_end(with_end(*other, 1, 1), 2, 1), 3, heads > 1 ? 1 : own);
    const std::optional<Shape> both = try_broadcast(shape, leading);
    if (!both) refuse(kInvalid, "the leading axes do not broadcast");
    shape = both.value_or(shape);
  }
  return shape;
}

/// The operands of the primitive, in the type that it computes in.
struct Operands {
  Tensor query;
  Tensor key;
  Tensor value;
  std::optional<Tensor> mask;
  std::int64_t ahead;  ///< Query `i` sees the keys up to `i` plus this.

  [[nodiscard]] std::int64_t keys() const { return from_end(key.shape(), 2); }

  [[nodiscard]] Tensor attend(const Shape& shape, bool statistics) const {
    const auto argument = [](const Tensor& x) { return Argument{.value = &Access::value(kOp.name(), x)}; };
    const std::array arguments = {argument(query), argument(key), argument(value),
                                  mask ? argument(*mask) : encode(kOp.name(), true, bool_)};
    Runtime& runtime = *arguments[0].value->runtime;
    if (mask &&
        runtime.limits().max_bindings <= std::ssize(arguments)) {  // keys and values will share a buffer
      const std::int64_t size = key.size() + value.size();
      check_fits(kOp.name(), runtime,
                 {.shape = {size}, .size = size, .dtype = key.dtype(), .uniform = false});
    }
    const std::array<std::int64_t, 2> attributes = {std::min(ahead, keys()), statistics ? 1 : 0};
    return record(kOp.name(), runtime, Op::Attention, query.dtype(), shape, arguments, attributes);
  }

  /// With as many keys from `first` on as one kernel takes, and two more columns for the statistics.
  [[nodiscard]] Operands part(std::int64_t first) const {
    const char* name = kOp.name();
    const Slice run = {first, first + kMaxAttentionKeys};
    const Tensor values = sliced_along(name, value, value.ndim() - 2, run);
    const std::array widened = {values, fill(name, *Access::value(name, value).runtime,
                                             with_end(values.shape(), 1, 2), 0, value.dtype())};
    const bool varies = mask && from_end(mask->shape(), 1) > 1;
    return {query, sliced_along(name, key, key.ndim() - 2, run), joined(name, widened, -1),
            varies ? sliced_along(name, *mask, mask->ndim() - 1, run) : mask, ahead - first};
  }
};

/// Joins the results for runs of keys as the kernel joins its turns.
Tensor attend_in_parts(const Operands& operands, const Shape& shape) {
  const std::int64_t width = from_end(shape, 1);
  Tensor best;
  Tensor sum;
  Tensor total;
  for (std::int64_t first = 0; first < operands.keys(); first += kMaxAttentionKeys) {
    const Tensor part = operands.part(first).attend(with_end(shape, 1, width + 2), true);
    const auto columns = [&](const Slice& which) {
      return sliced_along(kOp.name(), part, shape.size() - 1, which);
    };
    const Tensor own_best = columns({width, width + 1});
    const Tensor new_best = first == 0 ? own_best : kOp(Op::Maximum, best, own_best);
    const auto rescaled = [&](const Tensor& x, const Tensor& from) {
      return kOp.multiply(x, kOp(Op::Exp, kOp.subtract(from, new_best)));
    };
    const Tensor weight = rescaled(columns({width + 1, width + 2}), own_best);
    const Tensor weighted = kOp.multiply(columns({0, width}), weight);
    sum = first == 0 ? weight : kOp.add(rescaled(sum, best), weight);
    total = first == 0 ? weighted : kOp.add(rescaled(total, best), weighted);
    best = new_best;
  }
  return kOp(Op::Divide, total, kOp.where(kOp.equal(sum, 0), 1, sum));
}

}  // namespace

Tensor attention(const Tensor& query, const Tensor& key, const Tensor& value,
                 const AttentionOptions& options) {
  const char* name = kOp.name();
  const Value& q = Access::value(name, query);
  const Value& k = Access::value(name, key);
  const Value& v = Access::value(name, value);
  require_same_device(name, q, k);
  require_same_device(name, q, v);
  const DType dtype = floating_type(promote(name, std::array{q.dtype, k.dtype, v.dtype}));
  const Shape shape = result_shape(q.shape, k.shape, v.shape);
  const std::int64_t keys = from_end(k.shape, 2);
  const std::int64_t depth = from_end(k.shape, 1);
  if (options.mask) {
    const Value& mask = Access::value(name, *options.mask);
    require_same_device(name, q, mask);
    require_kind("attention: the mask", mask.dtype, kBool | kFloat);
    if (!broadcasts_to(mask.shape, with_end(shape, 1, keys))) {
      fail(ErrorCode::InvalidArgument, "attention: the mask ", mask.shape,
           " does not broadcast to the scores, ", with_end(shape, 1, keys));
    }
  }
  if (options.scale && !std::isfinite(*options.scale))
    fail(ErrorCode::InvalidArgument, "attention: the scale is ", *options.scale, ", but must be finite");
  if (keys == 0 || std::ranges::count(shape, 0) > 0) return fill(name, *q.runtime, shape, 0, dtype);

  const WideIntermediates wide(name, *q.runtime, dtype, shape);
  const DType inner = accumulator_type(dtype);
  // With no depth every score is zero, as it is with one of zeros.
  const auto deep = [&](const Tensor& x) {
    return depth == 0 ? fill(name, *q.runtime, with_end(x.shape(), 1, 1), 0, inner) : kOp.widen(x, dtype);
  };
  const double scale =
      options.scale.value_or(1 / std::sqrt(static_cast<double>(std::max<std::int64_t>(depth, 1))));
  Operands operands{kOp.multiply(deep(query), scale), deep(key), kOp.widen(value, dtype), options.mask,
                    options.causal ? keys - from_end(shape, 2) : keys};
  if (operands.mask && operands.mask->dtype() != bool_) operands.mask = kOp.cast(*operands.mask, inner);
  return kOp.cast(
      keys <= kMaxAttentionKeys ? operands.attend(shape, false) : attend_in_parts(operands, shape), dtype);
}

}  // namespace vkfuse::nn
