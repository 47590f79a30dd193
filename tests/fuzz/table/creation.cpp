// Inputs, generated tensors and random numbers. All take their shape from `x`, so that they can meet it.

#include <algorithm>
#include <cmath>

#include "ir/shape.hpp"
#include "tests/fuzz/operations.hpp"
#include "tests/support/devices.hpp"

namespace vkfuse::fuzz {
namespace {

using test::HostTensor;
using test::Random;

/// Plain data, or one of the sorts that show faults which plain data hides.
HostTensor any_data(const Shape& shape, DType dtype, Random& random) {
  enum class Sort : std::uint8_t { Plain, Small, NearOne, Edges, Wide };
  const Sort sort =
      random.pick({Sort::Plain, Sort::Plain, Sort::Small, Sort::NearOne, Sort::Edges, Sort::Wide});
  HostTensor host = test::random_values(shape, dtype, random);
  const HostTensor& edges = test::edge_tensor(dtype);
  const bool real = test::is_float(dtype);
  const std::size_t count = host.values.size();
  for (std::size_t i = 0; sort != Sort::Plain && i < count; ++i) {
    double& value = host.values[i];
    if (sort == Sort::Small) {  // ties, and float sums that are exact
      value = std::fmod(std::trunc(real ? 2 * value : value), 4);
    } else if (sort == Sort::NearOne) {  // products that neither overflow nor wrap to zero
      value = real ? 1 + (value / static_cast<double>(count)) : static_cast<std::int32_t>(value) | 1;
    } else if (sort == Sort::Wide && real) {
      value = std::ldexp(value, static_cast<int>(random.integer(-14, 14)));
    } else if (sort == Sort::Wide && dtype != bool_) {  // every bit in use
      const auto unused = static_cast<unsigned>(64 - (8 * itemsize(dtype)));
      const std::uint64_t bits = random.bits();
      const bool is_signed = detail::info(dtype).kind == detail::kSigned;
      host.set(i, is_signed ? static_cast<test::Exact>(static_cast<std::int64_t>(bits) >> unused)
                            : static_cast<test::Exact>(bits >> unused));
    } else if (sort == Sort::Edges && random.chance(0.1)) {
      host.set(i, edges.exact(random.index(edges.values.size())));
    }
  }
  return host;
}

/// Values that a type cannot hold are clamped by the upload, which keeps them inside the axis.
HostTensor any_indices(const Shape& shape, DType dtype, std::int64_t length, Random& random) {
  HostTensor host = test::random_values(shape, dtype, random);
  if (host.values.empty() || length == 0) return host;
  const std::int64_t least = detail::info(dtype).kind == detail::kSigned ? -length : 0;
  for (double& value : host.values) value = static_cast<double>(random.integer(least, length - 1));
  if (random.chance(0.06)) {
    const auto past = static_cast<double>(length);
    const double wild = random.pick({past, -past - 1, past + 70, 0x1p31, 0x1p32, -0x1p40});
    host.values[random.index(host.values.size())] = wild;
  }
  return host;
}

Tensor input(const Call& c) {
  if (c.round == kBlankRound) {
    const auto bytes = static_cast<std::size_t>(detail::element_count(c.is.shape)) * itemsize(c.is.dtype);
    return asarray(std::vector<std::byte>(bytes), c.is.dtype, c.is.shape, c.device);
  }
  Random random = c.random();
  const std::optional<std::int64_t> length = c.keyword("indices_for");
  return test::upload(length ? any_indices(c.is.shape, c.is.dtype, *length, random)
                             : any_data(c.is.shape, c.is.dtype, random),
                      c.device);
}

Instruction shaped(Builder& b, int x) { return {.dtype = b.type_like(x), .shape = b.shape(x)}; }

Instruction like(Builder& b, int x) {
  return {.operands = {result(x)}, .keywords = {{"dtype", b.flag(0.3)}}, .dtype = b.any_type()};
}

CreationOptions placed(const Call& c) { return {c.is.dtype, c.device}; }

void add_constants(Operations& table) {
  constexpr Family kFamily = Family::Creation;
  table[kInput] = {kFamily, shaped, input};
  table["asarray"] = {
      kFamily, [](Builder& b, int x) -> Instruction { return {.operands = {b.scalar_for(b.dtype(x))}}; },
      [](const Call& c) { return asarray(c.scalar(0), c.device); }};
  table["to_device"] = {Family::Waiting, just_x, [](const Call& c) {
                          return to_device(to_device(c.x(), test::reference_device()), c.device);
                        }};
  table["full"] = {kFamily,
                   [](Builder& b, int x) -> Instruction {
                     return {
                         .operands = {b.scalar_for(b.dtype(x))}, .dtype = b.dtype(x), .shape = b.shape(x)};
                   },
                   [](const Call& c) { return full(c.is.shape, c.scalar(0), placed(c)); }};
  table["zeros"] = {kFamily, shaped, [](const Call& c) { return zeros(c.is.shape, placed(c)); }};
  table["ones"] = {kFamily, shaped, [](const Call& c) { return ones(c.is.shape, placed(c)); }};
  table["full_like"] = {
      kFamily,
      [](Builder& b, int x) -> Instruction { return {.operands = {result(x), b.scalar_for(b.dtype(x))}}; },
      [](const Call& c) { return full_like(c.x(), c.scalar(1)); }};
  table["zeros_like"] = {kFamily, like, [](const Call& c) { return zeros_like(c.x(), {c.dtype()}); }};
  table["ones_like"] = {kFamily, like, [](const Call& c) { return ones_like(c.x(), {c.dtype()}); }};
  // Only the type and shape of these two are specified.
  table["empty"] = {kFamily, shaped, [](const Call& c) { return ones_like(empty(c.is.shape, placed(c))); }};
  table["empty_like"] = {kFamily, like,
                         [](const Call& c) { return ones_like(empty_like(c.x(), {c.dtype()})); }};
}

void add_ranges(Operations& table) {
  const auto line = [](Builder& b, int x) -> Instruction {
    return {.keywords = {{"step", b.random.pick({1, 1, 3, -2})}},
            .dtype = b.type_like(x),
            .shape = {b.length(x, -1)}};
  };
  table["arange"] = {Family::Creation, line, [](const Call& c) {
                       // The blank round, which decides whether the values fit the type, goes farthest.
                       const std::int64_t step = c.is.keywords.at("step");
                       const std::int64_t farthest = step > 0 ? 9 : 0;
                       const std::int64_t start =
                           c.round == kBlankRound ? farthest : c.random().integer(0, 9);
                       return arange(start, start + (c.is.shape[0] * step), step, placed(c));
                     }};
  table["linspace"] = {Family::Creation, line, [](const Call& c) {
                         const bool endpoint = c.is.keywords.at("step") > 0;
                         return linspace(c.random().real(-2, 2), 3, c.is.shape[0],
                                         {c.is.dtype, c.device, endpoint});
                       }};
  table["eye"] = {Family::Creation,
                  [](Builder& b, int x) -> Instruction {
                    return {.keywords = {{"k", b.random.integer(-2, 2)}},
                            .dtype = b.type_like(x),
                            .shape = {b.length(x, -2), b.length(x, -1)}};
                  },
                  [](const Call& c) {
                    return eye(c.is.shape[0], c.is.shape[1], {c.is.keywords.at("k"), c.is.dtype, c.device});
                  }};
}

void add_random(Operations& table) {
  const auto add = [&](std::string_view name, auto draw, Tensor (*call)(const Call&, random::Generator*)) {
    table[name] = {Family::Creation, draw, [call](const Call& c) {
                     random::Generator generator(c.random(3).bits());
                     return call(c, &generator);
                   }};
  };
  add("uniform", shaped, [](const Call& c, random::Generator* generator) {
    return random::uniform(c.is.shape, {c.random().real(-2, -1), 3, c.is.dtype, c.device, generator});
  });
  add("normal", shaped, [](const Call& c, random::Generator* generator) {
    return random::normal(c.is.shape, {c.random().real(1, 2), 3, c.is.dtype, c.device, generator});
  });
  add("integers", shaped, [](const Call& c, random::Generator* generator) {
    const std::int64_t low = c.random().integer(1, 9);
    return random::integers(low, low + 100, c.is.shape, {c.is.dtype, c.device, generator});
  });
  add("bernoulli", just_x, [](const Call& c, random::Generator* generator) {
    return random::bernoulli(c.x(), c.x().shape(), {.generator = generator});
  });
}

}  // namespace

void add_creation(Operations& table) {
  add_constants(table);
  add_ranges(table);
  add_random(table);
}

}  // namespace vkfuse::fuzz
