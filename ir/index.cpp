#include "ir/index.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

using AtomKind = IndexPool::Atom::Kind;

std::int64_t floor_div(std::int64_t a, std::int64_t b) { return (a / b) - (a % b < 0 ? 1 : 0); }

void accumulate(IndexPool::Sum& sum, const IndexPool::Sum& other, std::int64_t factor) {
  for (const auto& [atom, coefficient] : other.terms) sum.terms.emplace_back(atom, coefficient * factor);
  sum.constant += other.constant * factor;
}

// Sorts the terms, adds those of one atom and drops the zeros.
void collect(IndexPool::Sum& sum) {
  const auto out_of_order = [](const auto& a, const auto& b) { return a.first >= b.first; };
  if (std::ranges::adjacent_find(sum.terms, out_of_order) == sum.terms.end() &&
      std::ranges::count(sum.terms, 0, &IndexPool::Term::second) == 0) {
    return;
  }
  std::ranges::sort(sum.terms);
  std::size_t count = 0;
  for (const IndexPool::Term& term : sum.terms) {
    if (count > 0 && sum.terms[count - 1].first == term.first) {
      sum.terms[count - 1].second += term.second;
    } else {
      sum.terms[count++] = term;
    }
    if (sum.terms[count - 1].second == 0) --count;
  }
  sum.terms.resize(count);
}

std::uint64_t hash_of(const IndexPool::Sum& sum) {
  constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
  auto hash = static_cast<std::uint64_t>(sum.constant) * kOdd;
  for (const auto& [atom, coefficient] : sum.terms) {
    hash = (std::rotl(hash, 29) + static_cast<std::uint64_t>(atom) + 1) * kOdd;
    hash = (std::rotl(hash, 29) + static_cast<std::uint64_t>(coefficient)) * kOdd;
  }
  return hash;
}

}  // namespace

void IndexPool::reserve(std::size_t count) {
  entries_.reserve(count);
  index_of_.reserve(count);
  atoms_.reserve(count / 2);
  meaning_of_.reserve(count / 2);
}

IndexPool IndexPool::sealed() const {
  IndexPool copy;
  copy.entries_ = entries_;
  copy.atoms_ = atoms_;
  copy.lookups_ = lookups_;
  return copy;
}

Index IndexPool::intern(Sum sum) {
  collect(sum);
  while (sum.terms.size() > 1 && recombine(sum)) collect(sum);
  return find_or_add(std::move(sum));
}

Index IndexPool::find_or_add(Sum&& collected) {
  ensure(index_of_.size() == entries_.size(), "a sealed pool builds nothing");
  const auto next = static_cast<Index>(entries_.size());
  for (std::uint64_t key = hash_of(collected);; ++key) {
    const auto [found, is_new] = index_of_.try_emplace(key, next);
    if (is_new) break;
    if (sum(found->second) == collected) return found->second;
  }
  Range range{collected.constant, collected.constant};
  std::uint32_t variables = 0;
  for (const auto& [id, coefficient] : collected.terms) {
    const AtomEntry& known = atoms_[static_cast<std::size_t>(id)];
    range.min += coefficient * (coefficient > 0 ? known.range.min : known.range.max);
    range.max += coefficient * (coefficient > 0 ? known.range.max : known.range.min);
    variables |= known.variables;
  }
  entries_.push_back({std::move(collected), range, variables});
  return next;
}

// Joins neighbouring digits again: (e / d) * d + e % d is e, and (e / d % n) * d + e % d is e % (n * d).
// This is what makes a reshape free, and gives a contiguous operand the address `i` whatever its rank.
bool IndexPool::recombine(Sum& sum) {
  for (Term& low : sum.terms) {
    const Atom digit = atom(low.first);
    if (digit.kind != AtomKind::Remainder) continue;
    for (Term& high : sum.terms) {
      const Atom next = atom(high.first);
      if (next.kind == AtomKind::Variable || high.second != low.second * digit.divisor) continue;

      const Index rest = quotient(digit.dividend, digit.divisor);
      Index joined = digit.dividend;
      if (next.kind == AtomKind::Remainder && next.dividend == rest) {
        joined = remainder(digit.dividend, digit.divisor * next.divisor);
      } else if (const Atom* lone = lone_atom(rest); lone == nullptr || *lone != next) {
        continue;
      }
      high.second = 0;
      accumulate(sum, entry(joined).sum, std::exchange(low.second, 0));
      return true;
    }
  }
  return false;
}

Index IndexPool::from_atom(const Atom& atom, Range range) {
  const auto [found, is_new] = meaning_of_.try_emplace(atom);
  if (is_new) {
    const bool divides = atom.kind == AtomKind::Quotient || atom.kind == AtomKind::Remainder;
    const auto bit = static_cast<unsigned>(atom.kind == AtomKind::Lookup ? kAnyLookup : atom.variable);
    const std::uint32_t variables = divides ? entry(atom.dividend).variables : 1U << bit;
    atoms_.push_back({atom, range, variables});
    found->second = find_or_add({.terms = {{static_cast<AtomId>(atoms_.size() - 1), 1}}, .constant = 0});
  }
  return found->second;
}

const IndexPool::Atom* IndexPool::lone_atom(Index index) const {
  const Sum& parts = sum(index);
  const bool lone = parts.constant == 0 && parts.terms.size() == 1 && parts.terms[0].second == 1;
  return lone ? &atom(parts.terms[0].first) : nullptr;
}

Index IndexPool::constant(std::int64_t value) { return find_or_add({.terms = {}, .constant = value}); }

Index IndexPool::variable(int number, std::int64_t extent) {
  if (extent == 1) return constant(0);
  return from_atom({AtomKind::Variable, number, Index{}, extent}, {0, extent - 1});
}

Index IndexPool::lookup(const Lookup& from, std::int64_t extent) {
  if (extent == 1) return constant(0);
  const auto number = static_cast<int>(std::ranges::find(lookups_, from) - lookups_.begin());
  if (number == std::ssize(lookups_)) lookups_.push_back(from);
  return from_atom({AtomKind::Lookup, number, Index{}, extent}, {0, extent - 1});
}

void IndexPool::lookup_sources(Index index, absl::InlinedVector<int, 3>& sources) const {
  if (!has_lookup(index)) return;
  for (const Term& term : sum(index).terms) {
    const Atom& each = atom(term.first);
    if (each.kind == AtomKind::Lookup) {
      if (std::ranges::count(sources, origin(each).source) == 0) sources.push_back(origin(each).source);
    } else if (each.kind != AtomKind::Variable) {
      lookup_sources(each.dividend, sources);
    }
  }
}

Index IndexPool::add(Index a, Index b) {
  Sum result = sum(a);
  accumulate(result, sum(b), 1);
  return intern(std::move(result));
}

Index IndexPool::affine(Index a, std::int64_t factor, std::int64_t offset) {
  if (factor == 1 && offset == 0) return a;
  Sum result{.terms = {}, .constant = offset};
  accumulate(result, sum(a), factor);
  return intern(std::move(result));
}

// Nothing, if `rest` could be too large to divide.
std::optional<IndexPool::Split> IndexPool::split(Index index, std::int64_t factor) {
  Sum whole;
  Sum rest{.terms = {}, .constant = sum(index).constant};
  for (const auto& [id, coefficient] : sum(index).terms) {
    if (coefficient % factor == 0) {
      whole.terms.emplace_back(id, coefficient / factor);
    } else {
      rest.terms.emplace_back(id, coefficient);
    }
  }
  const Index unshifted = whole.terms.empty() ? index : intern(std::move(rest));
  whole.constant = floor_div(range(unshifted).min, factor);
  const Index shifted = affine(unshifted, 1, -whole.constant * factor);
  if (range(shifted).max >= kMaxElements) return std::nullopt;
  return Split{intern(std::move(whole)), shifted};
}

// The largest factor of `divisor` by which `index` splits with a rest below that factor; 1 if there is none.
std::pair<std::int64_t, IndexPool::Split> IndexPool::largest_digit(Index index, std::int64_t divisor) {
  std::pair<std::int64_t, Split> best{1, {}};
  const auto terms = sum(index).terms;
  for (const Term& term : terms) {
    const std::int64_t factor = std::gcd(term.second, divisor);
    if (factor <= best.first || factor == divisor) continue;
    const std::optional<Split> parts = split(index, factor);
    if (parts && range(parts->rest).max < factor) best = {factor, *parts};
  }
  return best;
}

Index IndexPool::quotient(Index a, std::int64_t divisor) {
  if (divisor == 1) return a;
  const Range bounds{floor_div(range(a).min, divisor), floor_div(range(a).max, divisor)};
  if (bounds.min == bounds.max) return constant(bounds.min);
  const Atom wanted{AtomKind::Quotient, 0, a, divisor};
  if (const auto known = meaning_of_.find(wanted); known != meaning_of_.end()) return known->second;
  const Index result = simplify_quotient(a, divisor, bounds);
  return meaning_of_[wanted] = result;
}

Index IndexPool::simplify_quotient(Index a, std::int64_t divisor, Range bounds) {
  if (const auto parts = split(a, divisor); parts && parts->rest != a) {
    return add(parts->whole, quotient(parts->rest, divisor));
  }
  if (const auto [factor, parts] = largest_digit(a, divisor); factor > 1) {
    return quotient(parts.whole, divisor / factor);
  }
  if (const Atom* lone = lone_atom(a)) {
    const Atom inner = *lone;
    if (inner.kind == AtomKind::Quotient) return quotient(inner.dividend, inner.divisor * divisor);
    if (inner.kind == AtomKind::Remainder && inner.divisor % divisor == 0) {
      return remainder(quotient(inner.dividend, divisor), inner.divisor / divisor);
    }
  }
  return from_atom({AtomKind::Quotient, 0, a, divisor}, bounds);
}

Index IndexPool::remainder(Index a, std::int64_t divisor) {
  if (divisor == 1) return constant(0);
  const std::int64_t first = floor_div(range(a).min, divisor);
  if (first == floor_div(range(a).max, divisor)) return affine(a, 1, -first * divisor);
  const Atom wanted{AtomKind::Remainder, 0, a, divisor};
  if (const auto known = meaning_of_.find(wanted); known != meaning_of_.end()) return known->second;
  const Index result = simplify_remainder(a, divisor);
  return meaning_of_[wanted] = result;
}

Index IndexPool::simplify_remainder(Index a, std::int64_t divisor) {
  if (const auto parts = split(a, divisor); parts && parts->rest != a) return remainder(parts->rest, divisor);
  if (const auto [factor, parts] = largest_digit(a, divisor); factor > 1) {
    return add(affine(remainder(parts.whole, divisor / factor), factor), parts.rest);
  }
  if (const Atom* lone = lone_atom(a);
      lone != nullptr && lone->kind == AtomKind::Remainder && lone->divisor % divisor == 0) {
    return remainder(lone->dividend, divisor);
  }
  return from_atom({AtomKind::Remainder, 0, a, divisor}, {0, divisor - 1});
}

Index IndexPool::address(const Coordinates& coordinates, const Layout& layout) {
  Sum result{.terms = {}, .constant = layout.offset};
  for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
    accumulate(result, sum(coordinates[axis]), layout.strides[axis]);
  }
  return intern(std::move(result));
}

Index IndexPool::flatten(const Coordinates& coordinates, const Shape& shape) {
  return address(coordinates, dense_layout(shape));
}

Coordinates IndexPool::unflatten(Index position, const Shape& shape) {
  Coordinates coordinates;
  const std::int64_t count = element_count(shape);
  std::int64_t stride = count;
  for (const std::int64_t length : shape) {
    const bool outermost = stride == count && length > 1;
    stride /= length;
    const Index digits = length == 1 ? constant(0) : quotient(position, stride);
    coordinates.push_back(outermost ? digits : remainder(digits, length));
  }
  return coordinates;
}

std::string IndexPool::describe(Index index) const {
  std::string text;
  for (const auto& [id, coefficient] : sum(index).terms) {
    if (!text.empty()) text += " + ";
    if (coefficient != 1) append(text, coefficient, " * ");
    text +=
        atom(id).kind == AtomKind::Variable ? cat("v", atom(id).variable) : cat("t", static_cast<int>(id));
  }
  if (text.empty() || sum(index).constant != 0) append(text, text.empty() ? "" : " + ", sum(index).constant);
  return text;
}

std::string IndexPool::describe_atoms() const {
  std::string text;
  for (std::size_t id = 0; id < atoms_.size(); ++id) {
    const Atom& each = atoms_[id].atom;
    if (each.kind == AtomKind::Variable) continue;
    if (each.kind == AtomKind::Lookup) {
      append(text, "  t", id, " = value ", origin(each).source, ", below ", each.divisor, "\n");
      continue;
    }
    const char* sign = each.kind == AtomKind::Quotient ? " / " : " % ";
    append(text, "  t", id, " = (", describe(each.dividend), ")", sign, each.divisor, "\n");
  }
  return text;
}

void IndexPool::append_contents(std::vector<std::int64_t>& numbers) const {
  const auto add = [&](auto... values) { (numbers.push_back(static_cast<std::int64_t>(values)), ...); };
  add(entries_.size(), atoms_.size(), lookups_.size());
  for (const Entry& each : entries_) {
    add(each.sum.constant, each.sum.terms.size());
    for (const auto& [id, coefficient] : each.sum.terms) add(id, coefficient);
  }
  for (const AtomEntry& each : atoms_) {
    const auto& [kind, variable, dividend, divisor] = each.atom;
    add(kind, variable, dividend, divisor);
  }
  for (const auto& [source, at] : lookups_) {
    add(source, at.size());
    for (const Index coordinate : at) add(coordinate);
  }
}

Index Substitution::operator()(Index index, const Resolver& resolve) {
  IndexPool::Sum result{.terms = {}, .constant = source_->sum(index).constant};
  const auto terms = source_->sum(index).terms;  // `resolve` may add to the source
  for (const auto& [id, coefficient] : terms) {
    const Index replacement = replace(id, resolve);
    accumulate(result, target_->sum(replacement), coefficient);
  }
  return target_->intern(std::move(result));
}

Index Substitution::replace(IndexPool::AtomId id, const Resolver& resolve) {
  const IndexPool::Atom atom = source_->atom(id);
  if (atom.kind == AtomKind::Variable) return variables_[static_cast<std::size_t>(atom.variable)];
  if (const auto found = done_.find(id); found != done_.end()) return found->second;
  if (atom.kind == AtomKind::Lookup) {
    const Index value = resolve(IndexPool::Lookup(source_->origin(atom)), atom.divisor);
    return done_[id] = value;
  }
  const Index dividend = (*this)(atom.dividend, resolve);
  return done_[id] = atom.kind == AtomKind::Quotient ? target_->quotient(dividend, atom.divisor)
                                                     : target_->remainder(dividend, atom.divisor);
}

}  // namespace vkfuse::detail
