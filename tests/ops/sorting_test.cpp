#include <algorithm>
#include <cmath>

#include "tests/ops/expectations.hpp"
#include "tests/ops/lines.hpp"

namespace vkfuse::test {
namespace {

struct Sorted {
  HostTensor values;
  HostTensor indices;
};

Sorted sort_on_host(const HostTensor& x, std::size_t axis, bool descending) {
  Sorted sorted{x, {int32, x.shape, x.values}};
  for (const Line& line : lines_of(x.shape, axis)) {
    Line order(line.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](std::size_t i, std::size_t j) {
      const Exact a = x.exact(line[i]);
      const Exact b = x.exact(line[j]);
      return std::isnan(b) ? !std::isnan(a) : (descending ? b < a : a < b);
    });
    for (std::size_t k = 0; k < line.size(); ++k) {
      sorted.values.set(line[k], x.exact(line[order[k]]));
      sorted.indices.values[line[k]] = static_cast<double>(order[k]);
    }
  }
  return sorted;
}

void check_sort(const HostTensor& host, std::size_t axis, bool descending,
                const Device& device = test_device()) {
  CAPTURE(host.dtype, host.shape, axis, descending);
  const Sorted expected = sort_on_host(host, axis, descending);
  const Tensor x = upload(host, device);
  check_equal(argsort(x, static_cast<std::int64_t>(axis), {.descending = descending}), expected.indices);
  check_equal(sort(x, static_cast<std::int64_t>(axis), {.descending = descending}), expected.values);
}

TEST_CASE("sorting is stable, with NaN last and both zeros equal", "[ops][sorting]") {
  const Device device = test_device();
  const Tensor x = upload({float32, {7}, {kNan, 0, -0.0, kInf, -kNan, -1, 0}}, device);
  const Tensor none = zeros({2, 0}, {.device = device});
  Expectations expect;
  expect(sort(x), float32, {7}, {-1, 0, -0.0, 0, kInf, kNan, kNan});
  expect(argsort(x), int32, {7}, {5, 1, 2, 6, 3, 0, 4});
  expect(argsort(x, 0, {.descending = true}), int32, {7}, {3, 1, 2, 6, 5, 0, 4});
  expect(argsort(asarray({2e-45F, 0.0F, -2e-45F}, device)), int32, {3}, {2, 1, 0});
  expect(top_k(x, 2).indices, int32, {2}, {3, 1});
  expect(top_k(x, 3, 0, {.largest = false}).values, float32, {3}, {-1, 0, -0.0});
  expect(top_k(x, 0).values, float32, {0}, {});
  expect(sort(none), float32, {2, 0}, {});
  expect(argsort(none, 0), int32, {2, 0}, {});
  expect(sort(asarray({3, 1}, {2, 1}, device)), int32, {2, 1}, {3, 1});
  expect.check();
}

TEST_CASE("every type sorts, both ways", "[ops][sorting]") {
  for (const DType dtype : types_of()) {
    const HostTensor x = shuffled_edges(100, dtype);
    check_sort(x, 0, false);
    check_sort(x, 0, true);
  }
}

TEST_CASE("sorting is right at every number of runs", "[ops][sorting]") {
  for (const std::int64_t length : {1, 2, 15, 16, 17, 32, 33, 63, 129, 1000, 1024, 1025, 140001})
    check_sort(whole_numbers({length}, float32, -length / 3, length / 3), 0, false);
  check_sort(whole_numbers({333}, float32, -50, 50), 0, true, unfused_device());
}

TEST_CASE("runs that do not interleave merge", "[ops][sorting]") {
  const HostTensor ascending = download(ramp({777}, reference_device()));
  check_sort(ascending, 0, false);
  check_sort(ascending, 0, true);
  check_sort(whole_numbers({777}, float32, 5, 5), 0, true);
}

TEST_CASE("sorting works along any axis", "[ops][sorting]") {
  for (const std::size_t axis : {0U, 1U, 2U})
    check_sort(whole_numbers({5, 37, 3}, int32, -9, 9), axis, false);
  if (has_type(int64)) check_sort(whole_numbers({3, 51}, int64, -(1LL << 33), 1LL << 33), 1, false);
}

TEST_CASE("top_k gives the start of the sorted order", "[ops][sorting]") {
  for (const std::int64_t length : {50, 1001}) {
    const HostTensor host = whole_numbers({3, length}, float32, -200, 200);
    const Sorted expected = sort_on_host(host, 1, true);
    for (const std::int64_t k : {std::int64_t{1}, std::int64_t{16}, std::int64_t{17}, length}) {
      CAPTURE(length, k);
      const auto first = [&](const HostTensor& all) {
        return slice(upload(all, reference_device()), {{}, {0, k}});
      };
      const auto [values, indices] = top_k(upload(host, test_device()), k);
      CHECK_THAT(values, Matches(first(expected.values)));
      CHECK_THAT(indices, Matches(first(expected.indices)));
    }
  }
}

TEST_CASE("sorts of views and computed values match the reference", "[ops][sorting]") {
  const Device device = GENERATE(test_device(), unfused_device());
  check_against_reference(
      [](Inputs& inputs) {
        const Tensor x = pad(flip(inputs.tensor({3, 40})), 1) * inputs.real();
        return std::vector{sort(x) + 1, top_k(x, 2, 0).indices};
      },
      {}, device);
}

TEST_CASE("new lengths of a sort or a running sum rarely compile", "[ops][sorting]") {
  const Device device = Device::open({.cache_dir = ""});
  const auto run = [&](std::int64_t length) {
    const Tensor x = ramp({length}, device);
    const std::vector results = {sort(x), cumulative_sum(x)};
    eval(results);
  };
  for (std::int64_t length = 500; length < 504; ++length) run(length);
  const std::uint64_t before = device.stats().compiles;
  for (std::int64_t length = 600; length < 6000; length += 263) run(length);
  CHECK(device.stats().compiles <= before + 2);
}

TEST_CASE("top_k of a few moves far less than a sort", "[host][sorting]") {
  const auto bytes_for = [](std::int64_t k) {
    const Device device = null_device();
    const Tensor indices = top_k(ramp({1 << 16}, device), k).indices;
    eval({indices});
    return device.stats().bytes_moved;
  };
  CHECK(bytes_for(10) * 3 < bytes_for(1 << 16));
}

TEST_CASE("sorting refuses bad arguments", "[host][sorting]") {
  const Tensor x = ramp({2, 3}, null_device());
  CHECK_FAILS(sort(x, 2), InvalidArgument, "sort: axis 2 is out of range");
  CHECK_FAILS(argsort(sum(x)), InvalidArgument, "argsort: axis -1 is out of range for rank 0");
  CHECK_FAILS(top_k(x, 4), InvalidArgument, "top_k: k is 4");
  CHECK_FAILS(top_k(x, -1), InvalidArgument, "top_k: k is -1");
}

}  // namespace
}  // namespace vkfuse::test
