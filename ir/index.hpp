#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "ir/shape.hpp"

namespace vkfuse::detail {

/// An integer expression in an `IndexPool`. Expressions that simplify alike have equal handles.
enum class Index : std::uint32_t {};

/// One expression for each axis of a shape.
using Coordinates = absl::InlinedVector<Index, max_rank>;

/// Bounds on an expression, both inclusive.
struct Range {
  std::int64_t min = 0;
  std::int64_t max = 0;
};

/// Builds and simplifies index expressions. Each is a constant plus multiples of atoms, and an atom is a
/// variable, a value that is looked up in a tensor, or the quotient or remainder of an expression by a
/// constant.
///
/// Simplification uses exact integers and rounds down. Kernels compute in 32 unsigned bits, which agrees as
/// long as every dividend is in [0, 2^31). Callers ensure that wherever the result is used, and no rule here
/// makes a dividend that breaks it.
class IndexPool {
 public:
  enum class AtomId : std::uint32_t {};

  struct Atom {
    enum class Kind : std::uint8_t { Variable, Lookup, Quotient, Remainder };
    Kind kind;
    int variable;          ///< Of a variable or a lookup: its number.
    Index dividend;        ///< Of the others.
    std::int64_t divisor;  ///< Of a variable or a lookup: how many values it takes.

    friend bool operator==(const Atom&, const Atom&) = default;
    template <class H>
    friend H AbslHashValue(H h, const Atom& atom) {  // NOLINT(readability-identifier-naming)
      return H::combine(std::move(h), atom.kind, atom.variable, atom.dividend, atom.divisor);
    }
  };

  /// Where a looked-up value comes from. What `source` numbers is up to the pool's owner.
  struct Lookup {
    int source;
    Coordinates at;
    friend bool operator==(const Lookup&, const Lookup&) = default;
  };

  using Term = std::pair<AtomId, std::int64_t>;  ///< An atom and its nonzero coefficient.

  struct Sum {
    absl::InlinedVector<Term, 4> terms;  ///< Sorted by atom.
    std::int64_t constant = 0;

    friend bool operator==(const Sum&, const Sum&) = default;
  };

  /// Makes room for about this many expressions.
  void reserve(std::size_t count);
  /// A copy that takes little memory, and in which no more expressions can be built.
  [[nodiscard]] IndexPool sealed() const;

  Index constant(std::int64_t value);
  /// Variable `number`, which takes the values 0 to `extent` - 1.
  Index variable(int number, std::int64_t extent);
  /// A value that is known only on the device, where it is clamped to [0, `extent`).
  Index lookup(const Lookup& from, std::int64_t extent);
  Index add(Index a, Index b);
  /// `a * factor + offset`.
  Index affine(Index a, std::int64_t factor, std::int64_t offset = 0);
  Index quotient(Index a, std::int64_t divisor);
  Index remainder(Index a, std::int64_t divisor);
  /// The expression that a sum of this pool's atoms stands for. Its terms may be in any order.
  Index intern(Sum sum);

  /// The address of the element at `coordinates`.
  Index address(const Coordinates& coordinates, const Layout& layout);
  /// The row-major position of the element at `coordinates`, and back.
  Index flatten(const Coordinates& coordinates, const Shape& shape);
  Coordinates unflatten(Index position, const Shape& shape);

  /// Valid until the next expression is built.
  [[nodiscard]] const Sum& sum(Index index) const { return entry(index).sum; }
  [[nodiscard]] const Atom& atom(AtomId id) const { return atoms_[static_cast<std::size_t>(id)].atom; }
  /// The atom that is all there is to an expression, or null.
  [[nodiscard]] const Atom* lone_atom(Index index) const;
  [[nodiscard]] Range range(Index index) const { return entry(index).range; }
  [[nodiscard]] bool uses(Index index, int variable) const {
    return ((entry(index).variables >> static_cast<unsigned>(variable)) & 1U) != 0;
  }
  [[nodiscard]] bool has_lookup(Index index) const { return uses(index, kAnyLookup); }
  /// Appends the sources of its lookups that are not there yet.
  void lookup_sources(Index index, absl::InlinedVector<int, 3>& sources) const;
  [[nodiscard]] const Lookup& origin(const Atom& lookup) const { return lookups_[lookup.variable]; }

  /// Variables are written `v0`, `v1`; other atoms `t0`, `t1`, as `describe_atoms` defines them.
  [[nodiscard]] std::string describe(Index index) const;
  [[nodiscard]] std::string describe_atoms() const;
  /// Appends numbers from which the whole pool could be built again.
  void append_contents(std::vector<std::int64_t>& numbers) const;

 private:
  static constexpr int kAnyLookup = 31;  // in a mask of variables

  struct Entry {
    Sum sum;
    Range range;
    std::uint32_t variables;  // a mask
  };
  struct AtomEntry {
    Atom atom;
    Range range;
    std::uint32_t variables;
  };
  /// `whole * factor + rest`, where `rest` is never negative.
  struct Split {
    Index whole;
    Index rest;
  };

  [[nodiscard]] const Entry& entry(Index index) const { return entries_[static_cast<std::size_t>(index)]; }
  Index find_or_add(Sum&& collected);
  Index from_atom(const Atom& atom, Range range);
  Index simplify_quotient(Index a, std::int64_t divisor, Range bounds);
  Index simplify_remainder(Index a, std::int64_t divisor);
  std::optional<Split> split(Index index, std::int64_t factor);
  std::pair<std::int64_t, Split> largest_digit(Index index, std::int64_t divisor);
  bool recombine(Sum& sum);

  std::vector<Entry> entries_;
  std::vector<AtomEntry> atoms_;
  std::vector<Lookup> lookups_;
  // By a sum's hash or, if another sum has that, by the next number that is free.
  absl::flat_hash_map<std::uint64_t, Index> index_of_;
  // What each atom that was asked for came to: itself, or something simpler.
  absl::flat_hash_map<Atom, Index> meaning_of_;
};

/// Carries expressions from one pool into another, with variable `k` replaced by `variables[k]`.
class Substitution {
 public:
  /// What takes the place of a lookup that has this many values.
  using Resolver = std::function<Index(const IndexPool::Lookup&, std::int64_t)>;

  Substitution(const IndexPool& source, IndexPool& target, Coordinates variables)
      : source_(&source), target_(&target), variables_(std::move(variables)) {}

  /// Needs `resolve` if the expression has a lookup.
  Index operator()(Index index, const Resolver& resolve = {});

 private:
  Index replace(IndexPool::AtomId id, const Resolver& resolve);

  const IndexPool* source_;
  IndexPool* target_;
  Coordinates variables_;
  absl::flat_hash_map<IndexPool::AtomId, Index> done_;
};

}  // namespace vkfuse::detail
