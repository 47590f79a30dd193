// Every operation and type on the device, against the reference.

#include <algorithm>

#include "tests/support/checks.hpp"
#include "tests/support/functions.hpp"
#include "tests/support/oracle.hpp"

namespace vkfuse::test {
namespace {

Tensor edges(DType dtype, const Device& device) { return upload(edge_tensor(dtype), device); }

/// Calls every function that takes `dtype` on the device and on the reference, with one drain for each.
template <class Functions, class Call>
void check_functions(const Functions& functions, DType dtype, Call call) {
  const auto results = [&](const Device& device) {
    const Tensor x = edges(dtype, device);
    std::vector<Tensor> tensors;
    for (const auto& function : functions) {
      if (function.takes(dtype)) tensors.push_back(call(function, x));
    }
    eval(tensors);
    return tensors;
  };
  const std::vector<Tensor> on_device = results(test_device());
  const std::vector<Tensor> on_reference = results(reference_device());
  std::size_t next = 0;
  for (const auto& function : functions) {
    INFO(function.name << " of " << dtype);
    if (!function.takes(dtype)) {
      CHECK_FAILS(call(function, edges(dtype, reference_device())), InvalidType, std::string(function.name));
      continue;
    }
    const HostTensor actual = download(on_device[next]);
    const HostTensor expected = download(on_reference[next++]);
    const std::string wrong = difference(actual, expected, [&](std::size_t i) {
      return is_right(actual, expected, i, function.accuracy.tolerance(expected.dtype, expected.values[i]));
    });
    CAPTURE(wrong);
    CHECK(wrong.empty());
  }
}

/// For an integer type, those that do not just convert it to float32 first.
template <class Functions>
Functions computed_in(DType dtype, Functions functions) {
  std::erase_if(functions, [&](const auto& function) {
    return !is_float(dtype) && function.kinds == detail::kAnyKind && function.accuracy.ulps > 0;
  });
  return functions;
}

TEST_CASE("every function of one operand is right at the edges of every type", "[ops]") {
  for (const DType dtype : types_of()) {
    check_functions(computed_in(dtype, unary_functions()), dtype,
                    [](const auto& function, const Tensor& x) { return function.call(x); });
  }
}

TEST_CASE("every function of two operands is right for every pair of edge values", "[ops]") {
  for (const DType dtype : types_of()) {
    check_functions(computed_in(dtype, binary_functions()), dtype, [](const auto& function, const Tensor& x) {
      return function.call(expand_dims(x, 1), x);
    });
  }
}

TEST_CASE("every cast is right at the edges", "[ops]") {
  for (const DType from : types_of()) {
    CAPTURE(from);
    check_against_reference([&](Inputs& in) {
      const Tensor x = edges(from, in.device());
      std::vector<Tensor> results;
      for (const DType to : types_of()) results.push_back(astype(x, to));
      return results;
    });
  }
}

TEST_CASE("every reduction is right for every type", "[ops]") {
  Oracle oracle(unfused_device());
  const std::vector<DType> types = types_of();
  for (std::size_t turn = 0; turn < types.size(); ++turn) {
    const Axes axes = turn % 2 == 0 ? Axes{-1} : Axes{0, 1};
    const auto results = [&](const Device& device) {
      const Tensor x = random_tensor({3, 7, 13}, types[turn], device);
      std::vector<Tensor> tensors;
      for (const ReductionFunction& function : reduction_functions())
        tensors.push_back(function.call(x, axes, false));
      return tensors;
    };
    const std::vector<Tensor> actual = results(test_device());
    const std::vector<Tensor> expected = results(oracle.device());
    CAPTURE(types[turn]);
    CHECK_THAT(oracle.findings().wrong, Catch::Matchers::Equals(""));
    for (std::size_t k = 0; k < actual.size(); ++k) {
      INFO(reduction_functions()[k].name);
      CHECK_THAT(oracle.difference(download(actual[k]), download(expected[k])), Catch::Matchers::Equals(""));
    }
  }
}

TEST_CASE("a reduction over an axis of length one takes its element once", "[ops]") {
  const Shape shape = GENERATE(Shape{1}, Shape{5, 1}, Shape{1, 5}, Shape{3, 1, 4});
  CAPTURE(shape);
  const Axes unit = {std::ranges::find(shape, 1) - shape.begin()};
  check_against_reference([&](Inputs& in) {
    const Tensor x = in.tensor(shape, uint8);
    const Tensor total = sum(x, unit, {.keepdims = true});
    return std::vector{total, total > x, prod(x, unit), argmax(x, unit)};
  });
}

TEST_CASE("mixed types, scalars and odd sizes are right, cold and as a plan hit", "[ops]") {
  const Shape shape = GENERATE(Shape{}, Shape{1}, Shape{3}, Shape{4}, Shape{1027}, Shape{5, 7}, Shape{6, 8});
  CAPTURE(shape);
  check_against_reference([&](Inputs& in) {
    const Tensor f = in.tensor(shape);
    const Tensor i = in.tensor(shape, int32);
    const Tensor u = in.tensor(shape, uint8);
    const Tensor b = in.tensor(shape, bool_);
    const Tensor mixed = where(b, f * in.real(), i - u);
    return std::vector{clip(mixed, -50, 50), u * in.integer(), (i < in.integer()) ^ b, i + u};
  });
}

TEST_CASE("views and joins of computed values are right for narrow and wide types", "[ops]") {
  const DType dtype = GENERATE(uint8, float32);
  check_against_reference([&](Inputs& in) {
    const Tensor x = in.tensor({5, 3, 6}, dtype);
    const auto computed = [&] { return x + in.integer(); };
    const Tensor turned = reshape(permute_dims(computed(), {2, 0, 1}), {9, 10});
    const Tensor strided = slice(computed(), {{.step = -2}, {1}, {1, {}, 3}});
    const Tensor padded =
        pad(flip(computed(), {1}), {{0, 1}, {2, 0}, {1, 2}}, {.constant_values = in.integer()});
    const Tensor joined = concat({slice(x, {{}, {}, {0, 1}}), computed(), x}, 2);
    return std::vector{turned, strided, padded, joined, broadcast_to(computed(), {2, 5, 3, 6})};
  });
}

TEST_CASE("tensors of rank eight are right", "[ops]") {
  check_against_reference([](Inputs& in) {
    const Tensor x = in.tensor({2, 3, 2, 3, 2, 3, 2, 3}, int32);
    const Tensor y = in.tensor({3, 1, 3, 1, 3, 1, 3, 1}, int32);
    const Tensor z = permute_dims(flip(x, {0, 5}), {7, 6, 5, 4, 3, 2, 1, 0}) * y;
    return std::vector{z, sum(z, {0, 2, 5, 7}), argmax(x, {1, 3, 6}), pad(x, {{0, 1}})};
  });
}

TEST_CASE("generated tensors are right, cold and as a plan hit", "[ops]") {
  check_against_reference([](Inputs& in) {
    const Device& device = in.device();
    const int first = in.integer();
    return std::vector{
        arange(first, first + 301, 3, {.device = device}), linspace(in.real(), 5, 101, {.device = device}),
        eye(9, 11, {.k = first % 4, .device = device}), full({3, 5}, in.real(), {.device = device})};
  });
}

}  // namespace
}  // namespace vkfuse::test
