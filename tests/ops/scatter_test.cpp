#include "tests/ops/expectations.hpp"
#include "tests/ops/lines.hpp"

namespace vkfuse::test {
namespace {

// `count` writes to each line along `axis`, by indices of its own or by one list for all.
void check_scatters(const Shape& shape, std::size_t axis, std::int64_t count, bool shared, DType dtype,
                    const Device& device = test_device()) {
  CAPTURE(shape, axis, count, shared, dtype);
  Shape writes = shape;
  writes[axis] = count;
  const std::int64_t length = shape[axis];
  const HostTensor base = whole_numbers(shape, dtype, 0, dtype == bool_ ? 1 : 9);
  const HostTensor values = whole_numbers(writes, dtype, 0, dtype == bool_ ? 1 : 9, 2);
  const HostTensor indices = whole_numbers(shared ? Shape{count} : writes, int32, -length, length - 1, 3);

  HostTensor set = base;
  HostTensor added = base;
  const std::vector<Line> targets = lines_of(shape, axis);
  const std::vector<Line> sources = lines_of(writes, axis);
  for (std::size_t line = 0; line < targets.size(); ++line) {
    for (std::size_t k = 0; k < sources[line].size(); ++k) {
      const auto index = static_cast<std::int64_t>(indices.values[shared ? k : sources[line][k]]);
      const std::size_t target = targets[line][static_cast<std::size_t>((index + length) % length)];
      set.values[target] = values.values[sources[line][k]];
      added.values[target] += values.values[sources[line][k]];
    }
  }

  const auto along = static_cast<std::int64_t>(axis);
  const Tensor x = upload(base, device);
  check_equal(scatter(x, upload(indices, device), upload(values, device), along), set);
  check_equal(x, base);
  if (dtype == bool_) return;
  const Tensor in_place =
      scatter_add(upload(base, device), upload(indices, device), upload(values, device), along);
  check_equal(in_place, added);
}

TEST_CASE("scatters broadcast their values, and the last of repeated indices wins", "[ops][scatter]") {
  const Device device = test_device();
  const Tensor x = ramp({2, 3}, device);
  const Tensor twice = asarray({2, 0, -1}, device);
  const Tensor none = zeros({0}, {.dtype = int32, .device = device});
  Expectations expect;
  expect(scatter(x, twice, asarray({7, 8, 9}, device), 1), float32, {2, 3}, {8, 1, 9, 8, 4, 9});
  expect(scatter(x, asarray({1, 0}, {2, 1}, device), -1, 1), float32, {2, 3}, {0, -1, 2, -1, 4, 5});
  expect(scatter_add(x, twice, 0.5, -1), float32, {2, 3}, {0.5, 1, 3, 3.5, 4, 6});
  expect(scatter_add(zeros({3}, {.dtype = int32, .device = device}), twice, 1, 0), int32, {3}, {1, 0, 2});
  expect(scatter_add(asarray<std::int8_t>({0, 0, 1}, device), twice, 100, 0), int8, {3}, {100, 0, -55});
  expect(scatter_add(upload({float32, {3}, {-0.0, -0.0, 0}}, device), twice,
                     upload({float32, {3}, {kInf, -0.0, -kInf}}, device), 0),
         float32, {3}, {-0.0, -0.0, kNan});
  expect(scatter(x, none, 1, 0), float32, {2, 3}, {0, 1, 2, 3, 4, 5});
  expect(scatter_add(none, none, 1, 0), int32, {0}, {});
  expect.check();
}

TEST_CASE("scatters agree with a loop along any axis", "[ops][scatter]") {
  const bool shared = GENERATE(false, true);
  for (const std::size_t axis : {0U, 1U, 2U}) check_scatters({3, 7, 5}, axis, 19, shared, float32);
  check_scatters({3, 7, 5}, 1, 150, shared, float32, unfused_device());
}

TEST_CASE("scatters agree with a loop when runs of one index cross chunks", "[ops][scatter]") {
  check_scatters({1}, 0, 300, true, int32);
  check_scatters({3}, 0, 70001, true, int32);
  check_scatters({500}, 0, 20001, true, int32);
  check_scatters({6, 72}, 0, 1001, true, int32);
}

TEST_CASE("scatters work for every type", "[ops][scatter]") {
  for (const DType dtype : types_of()) check_scatters({11}, 0, 9, true, dtype);
}

TEST_CASE("a sum of scattered floats is the same on every run, fused or not", "[ops][scatter]") {
  const auto run = [](const Device& device) {
    return scatter_add(zeros({7}, {.device = device}), upload(whole_numbers({3001}, int32, 0, 6), device),
                       random_tensor({3001}, float32, device), 0);
  };
  const Tensor first = run(test_device());
  CHECK_THAT(run(test_device()), Matches(first));
  CHECK_THAT(run(unfused_device()), Matches(first));
  CHECK_THAT(first, Matches(run(reference_device()), {.absolute = 1e-4}));
}

TEST_CASE("scattered 16-bit floats accumulate in float32", "[ops][scatter]") {
  const Device device = test_device();
  const Tensor indices = upload(whole_numbers({4096}, int32, 1, 1), device);
  CHECK_THAT(scatter_add(zeros({2}, {.dtype = float16, .device = device}), indices, 1, 0),
             Matches(float16, {2}, {0, 4096}));
}

TEST_CASE("a scatter out of range is an error, and changes no other tensor", "[ops][scatter]") {
  const Device device = GENERATE(test_device(), reference_device());
  const Tensor x = ramp({4}, device);
  const Tensor after = ramp({128}, device);
  const Tensor indices = asarray({1, 70, -9, 70}, device);
  const Tensor set = scatter(x, indices, 1, 0);
  const Tensor added = scatter_add(ramp({4}, device), indices, 1, 0);
  CHECK_FAILS(download(set), OutOfRange, "scatter: the index -9 is out of range");
  CHECK_FAILS(download(added), OutOfRange, "scatter_add: the index -9 is out of range");
  CHECK_THAT(x, Matches(float32, {4}, {0, 1, 2, 3}));
  CHECK_THAT(after, Matches(ramp({128}, reference_device())));
}

TEST_CASE("adding rows to a table that nobody else holds costs the rows", "[host][scatter]") {
  const Device device = null_device();
  Tensor table = ramp({4096, 256}, device);
  table = scatter_add(table, ramp({100}, device, int32), ramp({100, 256}, device), 0);
  eval({table});
  CHECK(device.stats().bytes_moved <= 8 * 100 * 256 * sizeof(float));
}

TEST_CASE("scatters refuse bad arguments", "[host][scatter]") {
  const Device device = null_device();
  const Tensor x = ramp({2, 3}, device, int32);
  const Tensor indices = ramp({4}, device, int32);
  CHECK_FAILS(scatter(x, indices, x, 1), InvalidArgument,
              "values of shape [2, 3] do not broadcast to the [2, 4]");
  CHECK_FAILS(scatter(x, reshape(indices, {4, 1}), 0, 1), InvalidArgument,
              "indices of shape [4, 1] do not suit [2, 3]");
  CHECK_FAILS(scatter(x, indices, 0.5, 1), InvalidArgument, "scatter: the scalar 0.5 does not fit int32");
  CHECK_FAILS(scatter(x, indices * 0.5, 0, 1), InvalidType, "scatter: not defined for float32");
  CHECK_FAILS(scatter(ramp({0}, device), indices, 0, 0), OutOfRange, "scatter: the axis is empty");
  CHECK_FAILS(scatter_add(x, indices, 0.5, 1), InvalidType, "scatter_add: would turn int32 into float32");
  CHECK_FAILS(scatter_add(x > 0, indices, true, 1), InvalidType, "scatter_add: not defined for bool");
}

}  // namespace
}  // namespace vkfuse::test
