#include "ir/index.hpp"

#include <array>
#include <functional>
#include <vector>

#include "tests/support/checks.hpp"

namespace vkfuse::detail {
namespace {

using Values = std::array<std::int64_t, 3>;

std::int64_t floor_div(std::int64_t a, std::int64_t b) { return (a - (((a % b) + b) % b)) / b; }

// As a kernel would, which is exact only while no dividend is negative.
std::int64_t evaluate(const IndexPool& pool, Index index, const Values& variables) {
  std::int64_t total = pool.sum(index).constant;
  for (const auto& [id, coefficient] : pool.sum(index).terms) {
    const IndexPool::Atom& atom = pool.atom(id);
    if (atom.kind == IndexPool::Atom::Kind::Variable) {
      total += coefficient * variables.at(atom.variable);
      continue;
    }
    const auto dividend = static_cast<std::uint32_t>(evaluate(pool, atom.dividend, variables));
    total += coefficient * (atom.kind == IndexPool::Atom::Kind::Quotient ? dividend / atom.divisor
                                                                         : dividend % atom.divisor);
  }
  return total;
}

struct Expression {
  Index index;
  std::function<std::int64_t(const Values&)> meaning;
};

Expression random_expression(IndexPool& pool, const Values& extents, test::Random& random, int depth) {
  if (depth == 0) {
    const auto number = random.index(extents.size());
    return {pool.variable(static_cast<int>(number), extents.at(number)),
            [=](const Values& v) { return v.at(number); }};
  }
  const Expression a = random_expression(pool, extents, random, depth - 1);
  const std::int64_t n = random.pick({1, 2, 3, 4, 6, 8, 12});
  const auto f = a.meaning;
  switch (random.index(5)) {
    case 0: return {pool.quotient(a.index, n), [=](const Values& v) { return floor_div(f(v), n); }};
    case 1:
      return {pool.remainder(a.index, n), [=](const Values& v) { return f(v) - (n * floor_div(f(v), n)); }};
    case 2: {
      const std::int64_t factor = random.chance(0.3) ? -n : n;
      const std::int64_t offset = random.integer(-9, 9);
      return {pool.affine(a.index, factor, offset),
              [=](const Values& v) { return (f(v) * factor) + offset; }};
    }
    default: {
      const Expression b = random_expression(pool, extents, random, depth - 1);
      return {pool.add(pool.affine(a.index, n), b.index),
              [=](const Values& v) { return (f(v) * n) + b.meaning(v); }};
    }
  }
}

TEST_CASE("simplifying and substituting keep an index's value and bound it", "[host][ir]") {
  test::Random random(7);
  int wrong = 0;
  for (int round = 0; round < 3000; ++round) {
    IndexPool pool;
    const Values extents = {random.integer(1, 40), random.pick({2, 3, 4, 6}), random.pick({1, 4, 12})};
    const Expression expression = random_expression(pool, extents, random, 5);
    for (int sample = 0; sample < 8; ++sample) {
      Values at{};
      IndexPool numbers;
      Coordinates constants;
      for (std::size_t k = 0; k < at.size(); ++k) {
        at.at(k) = random.integer(0, extents.at(k) - 1);
        constants.push_back(numbers.constant(at.at(k)));
      }
      const std::int64_t right = expression.meaning(at);
      const Range range = pool.range(expression.index);
      const Index substituted = Substitution(pool, numbers, constants)(expression.index);
      const bool agrees =
          evaluate(pool, expression.index, at) == right && substituted == numbers.constant(right);
      wrong += agrees && range.min <= right && right <= range.max ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("splitting a position into coordinates and joining them gives it back", "[host][ir]") {
  const Shape shape = GENERATE(Shape{7}, Shape{3, 5}, Shape{1, 4, 1, 4}, Shape{2, 3, 2, 3, 2, 3, 2, 3});
  IndexPool pool;
  const Index position = pool.variable(0, element_count(shape));
  CHECK(pool.flatten(pool.unflatten(position, shape), shape) == position);
}

TEST_CASE("the lanes of an aligned vector share their division", "[host][ir]") {
  IndexPool pool;
  const Index vector = pool.variable(0, 1000);
  const Index last_lane = pool.affine(vector, 4, 3);
  CHECK(pool.quotient(last_lane, 40) == pool.quotient(vector, 10));
  CHECK(pool.remainder(last_lane, 40) == pool.affine(pool.remainder(vector, 10), 4, 3));
  CHECK(pool.quotient(last_lane, 41) != pool.quotient(pool.affine(vector, 4), 41));
}

}  // namespace
}  // namespace vkfuse::detail
