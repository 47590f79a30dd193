// Sorting, searching and sets.

#include "tests/fuzz/operations.hpp"

namespace vkfuse::fuzz {
namespace {

constexpr Family kFamily = Family::Ordering;

Instruction draw_sort(Builder& b, int x) {
  return {.operands = {result(x)}, .keywords = {{"axis", b.any_axis(x)}, {"descending", b.flag(0.3)}}};
}

Instruction draw_top_k(Builder& b, int x) {
  const std::int64_t axis = b.any_axis(x);
  return {.operands = {result(x)},
          .keywords = {{"axis", axis},
                       {"k", b.random.integer(0, b.length(x, axis))},
                       {"largest", b.flag()},
                       {"n", b.flag()}}};
}

Instruction draw_search(Builder& b, int x) {
  const Shape line = {b.random.pick({1, 2, 7, 8, 30})};
  return {.operands = {result(b.input(line, b.type_like(x))), result(x)},
          .keywords = {{"right", b.flag()}, {"sorter", b.flag(0.3)}}};
}

/// Sorts the first operand itself, so that no shrunk program can search an unsorted one.
Tensor apply_search(const Call& c) {
  const Side side = c.flag("right") ? Side::Right : Side::Left;
  if (c.flag("sorter")) return searchsorted(c.x(), c.tensors[1], {side, argsort(c.x())});
  return searchsorted(sort(c.x()), c.tensors[1], {side});
}

Instruction any_output(Builder& b, int x) {
  return {.operands = {result(x)}, .keywords = {{"n", b.random.integer(0, 3)}}};
}

Instruction draw_counts(Builder& b, int x) {
  const std::int64_t axis = b.any_axis(x);
  return {.operands = {result(x), result(b.input({b.length(x, axis)}, b.any_type(detail::kIntegral)))},
          .keywords = {{"axis", axis}}};
}

void add_waiting(Operations& table) {
  const auto add = [&](std::string_view name, std::vector<Tensor> (*results)(const Tensor&)) {
    table[name] = {Family::Waiting, any_output,
                   [results](const Call& c) { return c.output(results(c.x())); }};
  };
  add("nonzero", nonzero);
  add("unique_values", [](const Tensor& x) { return std::vector{unique_values(x)}; });
  add("unique_counts", [](const Tensor& x) {
    const auto [values, counts] = unique_counts(x);
    return std::vector{values, counts};
  });
  add("unique_inverse", [](const Tensor& x) {
    const auto [values, inverse] = unique_inverse(x);
    return std::vector{values, inverse};
  });
  add("unique_all", [](const Tensor& x) {
    const auto [values, indices, inverse, counts] = unique_all(x);
    return std::vector{values, indices, inverse, counts};
  });
  table["repeat_by_counts"] = {Family::Waiting, draw_counts,
                               [](const Call& c) { return repeat(c.x(), c.tensors[1] & 3, c.axis()); }};
}

}  // namespace

void add_ordering(Operations& table) {
  table["sort"] = {kFamily, draw_sort,
                   [](const Call& c) { return sort(c.x(), c.axis(), {c.flag("descending")}); }};
  table["argsort"] = {kFamily, draw_sort,
                      [](const Call& c) { return argsort(c.x(), c.axis(), {c.flag("descending")}); }};
  table["top_k"] = {kFamily, draw_top_k, [](const Call& c) {
                      const TopKResult top =
                          top_k(c.x(), c.is.keywords.at("k"), c.axis(), {c.flag("largest")});
                      return c.output({top.values, top.indices});
                    }};
  table["searchsorted"] = {kFamily, draw_search, apply_search};
  add_waiting(table);
}

}  // namespace vkfuse::fuzz
