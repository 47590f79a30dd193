#include "vkfuse/creation.hpp"

#include <algorithm>
#include <utility>

#include "ops/apply.hpp"
#include "ops/views.hpp"
#include "runtime/observer.hpp"

namespace vkfuse {

using namespace detail;

namespace {

Tensor filled(const char* name, const Shape& shape, Scalar value, DType fallback,
              const CreationOptions& options) {
  return fill(name, Access::runtime(options.device), shape, value, options.dtype.value_or(fallback));
}

Tensor filled_like(const char* name, const Tensor& x, Scalar value, const LikeOptions& options) {
  const Value& model = Access::value(name, x);
  Runtime& runtime = options.device ? Access::runtime(*options.device) : *model.runtime;
  return fill(name, runtime, model.shape, value, options.dtype.value_or(model.dtype));
}

/// The columns of a matrix that is not empty, and for each of its rows the column of one diagonal.
struct Diagonal {
  Tensor columns;
  Tensor crossings;
};

Diagonal diagonal(const char* name, Runtime& runtime, std::int64_t n_rows, std::int64_t n_cols,
                  std::int64_t k) {
  return {
      .columns = iota(name, runtime, {n_cols}),
      .crossings = binary(name, Op::Add, iota(name, runtime, {n_rows, 1}), std::clamp(k, -n_rows, n_cols))};
}

enum class Half : std::uint8_t { Lower, Upper };

Tensor triangle(const char* name, const Tensor& x, std::int64_t k, Half half) {
  const Value& value = Access::value(name, x);
  const std::size_t rank = value.shape.size();
  if (rank < 2) fail(ErrorCode::InvalidArgument, name, ": needs at least two axes, not ", value.shape);
  if (value.size == 0) return x;
  const auto [columns, crossings] =
      diagonal(name, *value.runtime, value.shape[rank - 2], value.shape[rank - 1], k);
  const Tensor kept = half == Half::Lower ? binary(name, Op::LessEqual, columns, crossings)
                                          : binary(name, Op::LessEqual, crossings, columns);
  return select(name, kept, x, false);
}

}  // namespace

Tensor asarray(std::span<const std::byte> bytes, DType dtype, const Shape& shape, const Device& device) {
  // Kernels rely on a bool being 0 or 1.
  if (dtype == DType::Bool) {
    const auto odd = std::ranges::find_if(bytes, [](std::byte byte) { return byte > std::byte{1}; });
    if (odd != bytes.end()) {
      fail(ErrorCode::InvalidArgument, "asarray: byte ", odd - bytes.begin(), " is ",
           std::to_integer<int>(*odd), ", but a bool is 0 or 1; upload uint8 and convert it with astype");
    }
  }
  return upload("asarray", Access::runtime(device), dtype, shape, bytes);
}

Tensor asarray(Scalar value, const Device& device) {
  return fill("asarray", Access::runtime(device), {}, value, default_type(value));
}

Tensor to_device(const Tensor& x, const Device& device) {
  const Value& value = Access::value("to_device", x);
  Runtime& runtime = Access::runtime(device);
  if (value.runtime == &runtime) return snapshot("to_device", x);
  check_unobserved("to_device", value);
  // Before the host allocates: a broadcast may be far larger than any memory.
  check_fits("to_device", *value.runtime, value);
  check_fits("to_device", runtime, value);
  std::vector<std::byte> bytes(static_cast<std::size_t>(value.size) * itemsize(value.dtype));
  x.copy_to(bytes);
  return upload("to_device", runtime, value.dtype, value.shape, bytes);
}

Tensor full(const Shape& shape, Scalar fill_value, const CreationOptions& options) {
  return filled("full", shape, fill_value, default_type(fill_value), options);
}
Tensor zeros(const Shape& shape, const CreationOptions& options) {
  return filled("zeros", shape, 0, kDefaultFloat, options);
}
Tensor ones(const Shape& shape, const CreationOptions& options) {
  return filled("ones", shape, 1, kDefaultFloat, options);
}
// Zeros cost no more than nothing would, and cannot leak what another tensor left behind.
Tensor empty(const Shape& shape, const CreationOptions& options) {
  return filled("empty", shape, 0, kDefaultFloat, options);
}

Tensor full_like(const Tensor& x, Scalar fill_value, const LikeOptions& options) {
  return filled_like("full_like", x, fill_value, options);
}
Tensor zeros_like(const Tensor& x, const LikeOptions& options) {
  return filled_like("zeros_like", x, 0, options);
}
Tensor ones_like(const Tensor& x, const LikeOptions& options) {
  return filled_like("ones_like", x, 1, options);
}
Tensor empty_like(const Tensor& x, const LikeOptions& options) {
  return filled_like("empty_like", x, 0, options);
}

Tensor eye(std::int64_t n_rows, std::int64_t n_cols, const EyeOptions& options) {
  const char* name = "eye";
  const DType dtype = options.dtype.value_or(kDefaultFloat);
  // With no elements this is the result; with a negative length, the error.
  if (n_rows <= 0 || n_cols <= 0)
    return fill(name, Access::runtime(options.device), {n_rows, n_cols}, 0, dtype);
  const auto [columns, crossings] =
      diagonal(name, Access::runtime(options.device), n_rows, n_cols, options.k);
  return cast(name, binary(name, Op::Equal, crossings, columns), dtype);
}

Tensor eye(std::int64_t n_rows, const EyeOptions& options) { return eye(n_rows, n_rows, options); }

Tensor tril(const Tensor& x, const TriangleOptions& options) {
  return triangle("tril", x, options.k, Half::Lower);
}
Tensor triu(const Tensor& x, const TriangleOptions& options) {
  return triangle("triu", x, options.k, Half::Upper);
}

std::vector<Tensor> meshgrid(std::span<const Tensor> arrays, const MeshgridOptions& options) {
  const char* name = "meshgrid";
  require_same_device(name, arrays);
  if (arrays.size() > max_rank) {
    fail(ErrorCode::InvalidArgument, name, ": ", arrays.size(),
         " vectors are too many: a tensor has at most ", max_rank, " axes");
  }
  Order axis_of = kInOrder;
  if (options.indexing == GridIndexing::XY && arrays.size() >= 2) std::swap(axis_of[0], axis_of[1]);
  Shape grid;
  for (std::size_t axis = 0; axis < arrays.size(); ++axis) {
    const Shape& shape = Access::value(name, arrays[axis_of[axis]]).shape;
    if (shape.size() != 1)
      fail(ErrorCode::InvalidArgument, name, ": each tensor must have one axis, not ", shape);
    grid.push_back(shape[0]);
  }
  std::vector<Tensor> grids;
  for (std::size_t k = 0; k < arrays.size(); ++k) {
    Shape line = arrays[k].shape();
    while (line.size() + axis_of[k] < grid.size()) line.push_back(1);
    grids.push_back(broadcast(name, reshaped(name, arrays[k], line), grid));
  }
  return grids;
}

}  // namespace vkfuse
