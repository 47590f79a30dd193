#include "tests/ops/expectations.hpp"
#include "tests/ops/lines.hpp"

namespace vkfuse::test {
namespace {

TEST_CASE("take and take_along_axis follow NumPy's rules", "[ops][gather]") {
  const Device device = test_device();
  const Tensor x = ramp({2, 3}, device);
  const Tensor none = zeros({0}, {.dtype = int32, .device = device});
  Expectations expect;
  expect(take(x, asarray({5, -6, 2}, device)), float32, {3}, {5, 0, 2});
  expect(take(x, asarray({-1, 0}, device), 1), float32, {2, 2}, {2, 0, 5, 3});
  expect(take(x, asarray({1, 0}, {2, 1}, device), 0), float32, {2, 1, 3}, {3, 4, 5, 0, 1, 2});
  expect(take(x, asarray(1, device), -1), float32, {2}, {1, 4});
  expect(take(x, none, 1), float32, {2, 0}, {});
  expect(take(none, none), int32, {0}, {});
  expect(take(zeros({0, 2}, {.device = device}), asarray({1}, device), 1), float32, {0, 1}, {});
  expect(take_along_axis(x, asarray({2, -3}, {2, 1}, device)), float32, {2, 1}, {2, 3});
  expect(take_along_axis(x, asarray({1, 0, 1}, {1, 3}, device), 0), float32, {1, 3}, {3, 1, 5});
  expect(take_along_axis(x, asarray({2, 2}, {1, 2}, device)), float32, {2, 2}, {2, 2, 5, 5});
  expect(take_along_axis(slice(x, {{1}}), asarray({0, 2}, {2, 1}, device)), float32, {2, 1}, {3, 5});
  expect.check();
}

TEST_CASE("every type can be taken, and every integer type can index", "[ops][gather]") {
  const Device device = test_device();
  for (const DType dtype : types_of()) {
    CAPTURE(dtype);
    const HostTensor x = shuffled_edges(101, dtype);
    const DType index_type = is_float(dtype) || dtype == bool_ ? int32 : dtype;
    const HostTensor indices = whole_numbers({101}, index_type, 0, 100);
    HostTensor expected = x;
    for (std::size_t i = 0; i < 101; ++i)
      expected.set(i, x.exact(static_cast<std::size_t>(indices.values[i])));
    check_equal(take(upload(x, device), upload(indices, device)), expected);
  }
}

TEST_CASE("gathers of views and computed values match the reference", "[ops][gather]") {
  const Device device = GENERATE(test_device(), unfused_device());
  check_against_reference(
      [](Inputs& inputs) {
        const Tensor x = flip(matrix_transpose(inputs.tensor({5, 101}))) * inputs.real();
        const Tensor rows = inputs.tensor({9}, int32);
        return std::vector{pad(take(x, rows, 0), 1) + 1,
                           max(take_along_axis(x, inputs.tensor({7, 5}, int8), 0), {0}),
                           take(x, take(rows, rows % 9))};
      },
      {}, device);
}

TEST_CASE("an index out of range sticks to what depends on it, and to nothing else", "[ops][gather]") {
  const Device device = GENERATE(test_device(), unfused_device(), reference_device());
  const Tensor x = ramp({4}, device);
  const Tensor bad = take(x, asarray({0, 4, 1}, device));
  const Tensor good = take(x, asarray({0, -4, 3}, device));
  const Tensor total = sum(bad + good);
  eval({bad, good, total});
  CHECK_FAILS(download(total), OutOfRange, "take: the index 4 is out of range for an axis of length 4");
  CHECK_FAILS(download(bad), OutOfRange, "take: the index 4");
  CHECK_FAILS(download(sort(bad)), OutOfRange, "take: the index 4");
  CHECK_FAILS(nonzero(bad), OutOfRange, "take: the index 4");
  CHECK_THAT(good, Matches(float32, {3}, {0, 0, 3}));
  CHECK_THAT(x, Matches(float32, {4}, {0, 1, 2, 3}));
  CHECK_FAILS(download(take_along_axis(x, asarray({-5}, device))), OutOfRange,
              "take_along_axis: the index -5");
}

TEST_CASE("a wide index does not wrap into range", "[ops][gather]") {
  const Device device = test_device();
  const Tensor x = ramp({4}, device);
  CHECK_FAILS(download(take(x, asarray({UINT32_MAX}, device))), OutOfRange, "2147483647 (or one beyond it)");
  CHECK_FAILS(download(take(x, asarray({INT32_MIN}, device))), OutOfRange, "-2147483648");
  CHECK_FAILS(download(take(x, asarray<std::uint8_t>({255}, device))), OutOfRange, "the index 255");
  if (!has_type(int64)) return;
  CHECK_FAILS(download(take(x, asarray<std::int64_t>({1LL << 32}, device))), OutOfRange, "2147483647");
  CHECK_FAILS(download(take(x, asarray<std::int64_t>({-(1LL << 32)}, device))), OutOfRange, "-2147483648");
  CHECK_FAILS(download(take(x, asarray<std::uint64_t>({UINT64_MAX}, device))), OutOfRange, "2147483647");
}

TEST_CASE("spare and padded lanes raise no error, and every real one does", "[ops][gather]") {
  const Device device = test_device();
  const Tensor x = ramp({5}, device);
  const Tensor indices = asarray({99, 4, 0, 2, 99, 99}, device);
  const Tensor inner = slice(indices, {{1, 4}});
  CHECK_THAT(pad(take(x, inner), 3), Matches(float32, {9}, {0, 0, 0, 4, 0, 2, 0, 0, 0}));
  CHECK_THAT(take(x, arange(5, {.device = device})), Matches(x));
  CHECK_THAT(sum(take(x, arange(5, {.device = device}))), Matches(float32, {}, {10}));
  CHECK_FAILS(download(slice(take(x, indices), {{1, 4}})), OutOfRange, "the index 99");
  CHECK_FAILS(download(take(x, arange(6, {.device = device}))), OutOfRange, "the index 5");
}

TEST_CASE("memory stays flat over a long loop of gathers, which keeps its first error", "[ops][gather]") {
  const Device device = Device::open({});
  const Tensor turn = asarray({1, 2, 3, 4, 0}, device);
  Tensor x = take(ramp({5}, device), asarray({0, 1, 2, 3, 7}, device));
  const auto live_after = [&](int steps) {
    for (int step = 0; step < steps; ++step) {
      x = take(x, turn);
      eval({x});
    }
    device.synchronize();
    return device.stats().live_bytes;
  };
  const std::uint64_t early = live_after(64);
  CHECK(live_after(1024) <= 2 * early + 4096);
  CHECK_FAILS(download(x), OutOfRange, "take: the index 7");
}

TEST_CASE("a gather and its check fuse into the consumer", "[host][gather]") {
  const Device device = null_device({.emulate = GENERATE(Emulate::None, Emulate::Gpu)});
  const Tensor x = ramp({1000, 16}, device);
  const Tensor indices = ramp({300}, device, int32);
  const Tensor y =
      (take(x, indices, GENERATE(std::optional<std::int64_t>(), std::optional<std::int64_t>(0))) * 2) + 1;
  eval({y});
  CHECK(device.stats().dispatches == 1);
}

TEST_CASE("gathers refuse bad arguments", "[host][gather]") {
  const Device device = null_device();
  const Tensor x = ramp({2, 3}, device);
  const Tensor indices = ramp({3, 1}, device, int32);
  CHECK_FAILS(take(x, x), InvalidType, "take: not defined for float32");
  CHECK_FAILS(take(x, x > 0), InvalidType, "take: not defined for bool");
  CHECK_FAILS(take(x, indices, 2), InvalidArgument, "take: axis 2 is out of range");
  CHECK_FAILS(take(ramp({2, 0}, device), indices, 1), OutOfRange, "take: the axis is empty");
  CHECK_FAILS(take(ramp({1, 1, 1, 1, 1, 1, 1, 1}, device), indices, 0), InvalidArgument,
              "more than the 8 axes");
  CHECK_FAILS(take(zeros({1LL << 31}, {.device = device}), indices), Unsupported,
              "too long for int32 indices");
  CHECK_FAILS(take(ramp({2}, null_device()), indices), InvalidArgument,
              "take: the tensors are on different devices");
  CHECK_FAILS(take_along_axis(x, indices), InvalidArgument, "indices of shape [3, 1] do not suit [2, 3]");
  CHECK_FAILS(take_along_axis(x, reshape(indices, {3})), InvalidArgument, "indices of shape [3] do not suit");
}

}  // namespace
}  // namespace vkfuse::test
