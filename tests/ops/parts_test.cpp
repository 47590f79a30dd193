// Operations whose intermediates are larger than their operands, on operands as large as the device takes.

#include "tests/support/checks.hpp"
#include "tests/support/lowered.hpp"

namespace vkfuse::test {
namespace {

constexpr std::int64_t kLargestBytes = 2048;

Device small_device() {
  return lowered_device([](detail::vulkan::Capabilities& c) { c.limits.max_tensor_bytes = kLargestBytes; });
}

void check_same(const Program& program) {
  Inputs small(small_device(), 1);
  Inputs reference(reference_device(), 1);
  const std::vector<Tensor> actual = program(small);
  const std::vector<Tensor> expected = program(reference);
  for (std::size_t result = 0; result < actual.size(); ++result) {
    CAPTURE(result);
    CHECK_THAT(actual[result], Matches(expected[result]));
  }
}

// From -2 to 2, so that there are many equal ones, both zeros among them, and every sum is exact.
Tensor whole_numbers(Inputs& in, const Shape& shape, DType dtype) { return round(in.tensor(shape, dtype)); }

TEST_CASE("one line of the largest size is sorted, and equal elements keep their order", "[ops][lowered]") {
  check_same([](Inputs& in) {
    const Tensor x = whole_numbers(in, {1, 511}, float32);
    const Tensor bytes = in.tensor({2048}, int8);
    const TopKResult top = top_k(bytes, 300);
    return std::vector{argsort(where(x == 1, kNan, x), 1, {.descending = true}), signbit(sort(x)),
                       sort(bytes), top.values, top.indices};
  });
}

TEST_CASE("many lines of the largest size are sorted", "[ops][lowered]") {
  check_same([](Inputs& in) {
    const Tensor x = in.tensor({3, 16, 21}, float16);
    std::vector results{sort(x, 1), top_k(x, 2, 1).indices, top_k(x, 0).indices};
    if (test_device().supports(int64)) results.push_back(argsort(in.tensor({16, 16}, int64)));
    return results;
  });
}

TEST_CASE("masks and sets of the largest size", "[ops][lowered]") {
  check_same([](Inputs& in) {
    const Tensor bytes = in.tensor({32, 64}, uint8);
    const std::vector<Tensor> found = nonzero(bytes < 40);
    const UniqueCountsResult counted = unique_counts(in.tensor({1024}, int16));
    const UniqueAllResult all = unique_all(in.tensor({512}, int32));
    return std::vector{
        found[0],
        found[1],
        getitem(bytes, {bytes > 220.5}),
        counted.values,
        counted.counts,
        all.indices,
        all.inverse_indices,
        searchsorted(astype(arange(512, {.device = in.device()}), float16), in.tensor({9}) * 99),
        searchsorted(repeat(arange(256, {.dtype = uint8, .device = in.device()}), 8), in.tensor({9}, int32))};
  });
}

TEST_CASE("narrow totals and differences of the largest size", "[ops][lowered]") {
  check_same([](Inputs& in) {
    const Tensor line = whole_numbers(in, {1023}, bfloat16);
    const Tensor table = whole_numbers(in, {32, 32}, float16);
    return std::vector{cumulative_sum(line, 0, {.include_initial = true}),
                       cumulative_prod(in.tensor({2, 1024}, int8) | 1, 1, {.dtype = int8}),
                       cumulative_sum(table, 0),
                       diff(line, {.n = 3}),
                       diff(table, {.n = 2}),
                       scatter_add(table, in.tensor({32}, uint8) % 32, table, 0)};
  });
}

TEST_CASE("narrow products of the largest size", "[ops][lowered]") {
  check_same([](Inputs& in) {
    return std::vector{
        matmul(in.tensor({45, 7}, int8), in.tensor({7, 45}, int8)),
        matmul(whole_numbers(in, {9, 1, 5, 3}, float16), whole_numbers(in, {4, 3, 5}, float16))};
  });
}

TEST_CASE("the largest tensors that there are can be sorted and summed up", "[host][ops]") {
  const Device device = null_device({.emulate = GENERATE(Emulate::None, Emulate::Minimal)});
  const auto largest = [&](DType dtype) {
    const std::int64_t size = limits_of(device).max_tensor_bytes / detail::info(dtype).bytes;
    const Tensor x = astype(zeros({size}, {.dtype = dtype == uint8 ? int8 : uint8, .device = device}), dtype);
    eval({x});
    return x;
  };
  CHECK_NOTHROW(eval({argsort(largest(float32)), cumulative_sum(largest(float16)), largest(uint8) > 3}));
  CHECK_NOTHROW(eval({sort(largest(uint8))}));
}

TEST_CASE("indices that would not fit are refused at the call", "[ops][lowered]") {
  const Tensor bytes = asarray(std::vector<std::uint8_t>(kLargestBytes, 1), small_device());
  CHECK_FAILS(argsort(bytes), Unsupported, "argsort: int32[2048] takes 8.0 KiB");
  CHECK_FAILS(cumulative_sum(bytes), Unsupported, "cumulative_sum: uint32[2048] takes 8.0 KiB");
  CHECK_FAILS(unique_inverse(bytes), Unsupported, "unique_inverse: int32[2048] takes 8.0 KiB");
  CHECK_FAILS(take(bytes, bytes), Unsupported, "take: int32[2048] takes 8.0 KiB");
  CHECK_FAILS(repeat(bytes, bytes), Unsupported, "repeat: int32[2048] takes 8.0 KiB");
  CHECK_FAILS(getitem(bytes, {bytes == 1}), Unsupported, "getitem: int32[");
}

}  // namespace
}  // namespace vkfuse::test
