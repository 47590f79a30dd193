#include "codegen/indexing.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "ir/kernel.hpp"

namespace vkfuse::detail {
namespace {

using AtomKind = IndexPool::Atom::Kind;

}  // namespace

Index Indexing::variable(const std::string& name, std::int64_t extent, std::int64_t step, Spread spread) {
  variables_.push_back({name, step, spread});
  return pool_.affine(pool_.variable(static_cast<int>(variables_.size()) - 1, extent), step);
}

Index Indexing::lookup(const std::string& name, std::int64_t extent) {
  const auto number = static_cast<int>(std::ranges::find(lookups_, name) - lookups_.begin());
  if (number == std::ssize(lookups_)) lookups_.push_back(name);
  return pool_.lookup({number, {}}, extent);
}

std::string Indexing::text(Index index) {
  const auto [name, literal] = text_and_literal(index);
  return literal == 0
             ? name
             : out_->let("uint", "i", cat(name, literal > 0 ? " + " : " - ", std::abs(literal), "u"));
}

std::pair<std::string, int> Indexing::text_and_rest(Index index) {
  const auto parts = text_and_literal(index);
  return parts.second >= 0 && pool_.range(index).min >= parts.second ? parts : std::pair(text(index), 0);
}

std::pair<std::string, int> Indexing::text_and_literal(Index index) {
  const std::int64_t constant = pool_.sum(index).constant;
  const Index linear = pool_.affine(index, 1, -constant);
  const std::string base = linear_text(linear);

  // The lanes of a vector are a parameter apart from the base, and literals apart from each other.
  std::int64_t& offset = last_offset_[linear];
  if (std::abs(constant - offset) >= literal_reach) offset = constant;
  std::string shifted = base;
  if (offset != 0) {
    const std::string parameter = parameters_->size("offset", offset, static_cast<std::int64_t>(linear));
    shifted =
        pool_.sum(linear).terms.empty() ? parameter : out_->let("uint", "i", cat(base, " + ", parameter));
  }
  return {shifted, static_cast<int>(constant - offset)};
}

std::string Indexing::linear_text(Index linear) {
  const Writer::Topic topic{Writer::Topic::Kind::Terms, static_cast<std::uint32_t>(linear)};
  if (const std::string* known = out_->recall(topic)) return *known;
  const auto terms = pool_.sum(linear).terms;  // the pool may grow
  std::string total;
  for (const auto& [id, coefficient] : terms) {
    const IndexPool::Atom& atom = pool_.atom(id);
    const std::int64_t step = atom.kind == AtomKind::Variable ? variables_[atom.variable].step : 1;
    const std::int64_t magnitude = std::abs(coefficient);
    std::string term = text(id);
    if (magnitude != 1) {
      const bool scheduled = magnitude <= step && step % magnitude == 0 && step / magnitude <= kLanes;
      append(term, " * ",
             scheduled ? cat(magnitude, "u")
                       : parameters_->size("stride", magnitude, static_cast<std::int64_t>(id)));
    }
    if (coefficient < 0) {
      append(total, total.empty() ? "0u - " : " - ", term);
    } else {
      append(total, total.empty() ? "" : " + ", term);
    }
  }
  return out_->remember(topic, total.empty() ? "0u" : out_->let("uint", "i", std::move(total)));
}

std::string Indexing::text(IndexPool::AtomId id) {
  const IndexPool::Atom atom = pool_.atom(id);
  if (atom.kind == AtomKind::Variable) return variables_[atom.variable].name;
  if (atom.kind == AtomKind::Lookup) return lookups_[pool_.origin(atom).source];
  const Writer::Topic topic{Writer::Topic::Kind::Atom, static_cast<std::uint32_t>(id)};
  if (const std::string* known = out_->recall(topic)) return *known;

  const std::string dividend = text(atom.dividend);
  std::string result = quotient_text(dividend, atom);
  if (atom.kind == AtomKind::Remainder) {
    result = out_->let("uint", "i",
                       cat(dividend, " - ", result, " * ", parameters_->size("divisor", atom.divisor)));
  }
  return out_->remember(topic, std::move(result));
}

// Division by multiplication (Granlund and Montgomery, 1994): no device divides quickly. With a dividend
// below 2^31 the sum cannot overflow.
std::string Indexing::quotient_text(const std::string& dividend, const IndexPool::Atom& atom) {
  if (out_->is_new("quotient"))
    out_->declare(
        "uint quotient(uint n, uint magic, uint shift) {\n"
        "  uint high, low;\n"
        "  umulExtended(n, magic, high, low);\n"
        "  return (high + n) >> shift;\n"
        "}");
  const auto divisor = static_cast<std::uint64_t>(atom.divisor);
  const auto shift = static_cast<std::uint64_t>(std::bit_width(divisor - 1));
  const std::uint64_t magic = ((((std::uint64_t{1} << shift) - divisor) << 32U) / divisor) + 1;
  const std::string magic_name = parameters_->size("magic", static_cast<std::int64_t>(magic), atom.divisor);
  const std::string shift_name = parameters_->size("shift", static_cast<std::int64_t>(shift), atom.divisor);
  return out_->let("uint", "i", cat("quotient(", dividend, ", ", magic_name, ", ", shift_name, ")"));
}

bool Indexing::is_uniform(Index index) const {
  for (int variable = 0; variable < std::ssize(variables_); ++variable) {
    if (variables_[variable].spread != Spread::Uniform && pool_.uses(index, variable)) return false;
  }
  return !pool_.has_lookup(index);
}

std::optional<Indexing::Run> Indexing::as_run(Index index, int longest_stride) {
  IndexPool::Sum rest = pool_.sum(index);
  const auto lane = std::ranges::find_if(rest.terms, [&](const IndexPool::Term& term) {
    const IndexPool::Atom& atom = pool_.atom(term.first);
    return atom.kind == AtomKind::Variable && variables_[atom.variable].spread == Spread::Lane;
  });
  if (lane == rest.terms.end() || lane->second < 1 || lane->second > longest_stride) return std::nullopt;
  const std::int64_t lanes = pool_.atom(lane->first).divisor;
  const auto stride = static_cast<int>(std::exchange(lane->second, 0));

  const Index start = pool_.intern(rest);
  if (!is_uniform(start)) return std::nullopt;
  return Run{start, stride, lanes};
}

bool Indexing::may_straddle_zero(const Run& run) const {
  const IndexPool::Sum& start = pool_.sum(run.start);
  const std::int64_t length = run.stride * run.lanes;
  const bool aligned =
      start.constant % length == 0 && std::ranges::all_of(start.terms, [&](const IndexPool::Term& term) {
        return term.second % length == 0;
      });
  return !aligned && pool_.range(run.start).min < 0;
}

}  // namespace vkfuse::detail
