#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/checks.hpp"
#include "tests/support/functions.hpp"

namespace vkfuse::test {
namespace {

// Every call that takes several tensors, given two float32 vectors of one length.
using Call = std::function<void(Tensor& a, const Tensor& b)>;
#define CALL(...) {#__VA_ARGS__, [](Tensor& a, const Tensor& b) { static_cast<void>(__VA_ARGS__); }}

Tensor indices(const Tensor& like) { return zeros_like(like, {.dtype = int32}); }
Tensor mask(const Tensor& like) { return ones_like(like, {.dtype = bool_}); }

std::vector<std::pair<std::string, Call>> calls() {
  std::vector<std::pair<std::string, Call>> all = {
      CALL(a += b),
      CALL(where(mask(a), b, 0)),
      CALL(where(mask(a), a, b)),
      CALL(clip(a, b)),
      CALL(clip(a, 0, b)),
      CALL(clip(a, a, b)),
      CALL(concat({a, b})),
      CALL(stack({a, b})),
      CALL(broadcast_arrays({a, b})),
      CALL(meshgrid({a, b})),
      CALL(matmul(a, b)),
      CALL(tensordot(a, b, 0)),
      CALL(tensordot(a, b, 1)),
      CALL(vecdot(a, b)),
      CALL(diff(a, {.prepend = b})),
      CALL(diff(a, {.n = 0, .append = b})),
      CALL(take(a, indices(b))),
      CALL(take_along_axis(a, indices(b))),
      CALL(scatter(a, indices(b), 1, 0)),
      CALL(scatter(a, indices(a), b, 0)),
      CALL(scatter_add(a, indices(b), 1, 0)),
      CALL(scatter_add(a, indices(a), b, 0)),
      CALL(assign_slice(a, {}, b)),
      CALL(getitem(a, {indices(b)})),
      CALL(getitem(a, {mask(b)})),
      CALL(getitem(expand_dims(a, 1), {indices(a), indices(b)})),
      CALL(setitem(a, {indices(b)}, 1)),
      CALL(setitem(a, {mask(b)}, 1)),
      CALL(setitem(a, {mask(b)}, a)),
      CALL(setitem(a, {mask(a)}, b)),
      CALL(setitem(a, {indices(a)}, b)),
      CALL(setitem(a, {ellipsis}, b)),
      CALL(repeat(a, indices(b))),
      CALL(repeat(a, indices(b) + 1)),
      CALL(searchsorted(a, b)),
      CALL(searchsorted(a, a, {.sorter = indices(b)})),
      CALL(nn::layer_norm(a, {.weight = b})),
      CALL(nn::layer_norm(a, {.bias = b})),
      CALL(nn::rms_norm(a, {.weight = b})),
      CALL(random::bernoulli(b, b.shape(), {.device = a.device()})),
  };
  for (const BinaryFunction& function : binary_functions()) {
    const DType dtype = function.takes(float32) ? float32 : (function.takes(int32) ? int32 : bool_);
    all.emplace_back(function.name, [&function, dtype](const Tensor& a, const Tensor& b) {
      function.call(astype(a, dtype), astype(b, dtype));
    });
  }
  return all;
}

TEST_CASE("every operation refuses tensors of different devices and names the remedy", "[ops][host]") {
  // Operations take short cuts when an operand is empty or has one element.
  const std::int64_t length = GENERATE(0, 1, 3);
  const Tensor here = ramp({length}, reference_device());
  const Tensor there = ramp({length}, Device::open({.name = "reference"}));
  for (const auto& entry : calls()) {
    CAPTURE(entry.first, length);
    Tensor target = here;
    CHECK_FAILS(entry.second(target, there), InvalidArgument, "to_device");
    CHECK_NOTHROW(entry.second(target, to_device(there, reference_device())));
  }
}

TEST_CASE("to_device keeps the bits of every type", "[ops]") {
  const Device other = Device::open({});
  for (const DType dtype : types_of()) {
    CAPTURE(dtype);
    const Tensor x = upload(edge_tensor(dtype), test_device());
    const Tensor moved = to_device(x, other);
    CHECK(moved.device() == other);
    CHECK_THAT(moved, Matches(x));
  }
}

TEST_CASE("to_device reports what it cannot move", "[ops][host]") {
  const Device minimal = null_device({.emulate = Emulate::Minimal});
  CHECK_FAILS(to_device(ramp({2}, reference_device(), float64), minimal), Unsupported, "to_device: ");
  CHECK_FAILS(to_device(zeros({1 << 26}, {.device = reference_device()}), minimal), Unsupported,
              "to_device: float32[67108864]");
  CHECK_FAILS(to_device(Tensor(), minimal), InvalidArgument, "to_device: ");
  const Tensor x = ramp({2}, reference_device());
  CHECK_FAILS(to_device(take(x, asarray({70}, reference_device())), minimal), OutOfRange, "take: ");
}

}  // namespace
}  // namespace vkfuse::test
