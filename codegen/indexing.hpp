#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "codegen/parameters.hpp"
#include "codegen/writer.hpp"
#include "ir/index.hpp"

namespace vkfuse::detail {

/// Index arithmetic in GLSL, over the variables that a skeleton's loops define.
class Indexing {
 public:
  /// How a variable differs between the invocations of a subgroup.
  enum class Spread : std::uint8_t {
    Uniform,  ///< Not at all.
    Lane,     ///< It is the invocation's number in the subgroup.
    Other,
  };

  Indexing(Writer& out, Parameters& parameters) : out_(&out), parameters_(&parameters) { pool_.reserve(56); }

  IndexPool& pool() { return pool_; }

  /// Indices that differ by less than this share a parameter, and their difference is written into the text.
  int literal_reach = kLanes;

  /// `name * step`, where `name` is a GLSL `uint` below `extent`. The step is part of the schedule, so it may
  /// appear in the text.
  Index variable(const std::string& name, std::int64_t extent, std::int64_t step, Spread spread);

  /// The GLSL `uint` `name`, which is below `extent` and may differ between invocations. Unlike variables,
  /// there may be any number of these.
  Index lookup(const std::string& name, std::int64_t extent);

  /// Emits what is needed to compute `index`, and returns its name.
  std::string text(Index index);
  /// The same, but for a small literal that is left to add. Unless the name could then wrap around.
  std::pair<std::string, int> text_and_rest(Index index);

  /// Whether it is the same across a subgroup.
  [[nodiscard]] bool is_uniform(Index index) const;

  /// An index that is `start + stride * lane` across a subgroup.
  struct Run {
    Index start;
    int stride;
    std::int64_t lanes;
  };
  /// The index as a run, if it is one with a stride from 1 to `longest_stride`.
  std::optional<Run> as_run(Index index, int longest_stride);
  /// Whether it can start below zero and end at or above.
  [[nodiscard]] bool may_straddle_zero(const Run& run) const;

 private:
  struct Variable {
    std::string name;
    std::int64_t step;
    Spread spread;
  };

  std::pair<std::string, int> text_and_literal(Index index);
  std::string text(IndexPool::AtomId id);
  std::string linear_text(Index linear);
  std::string quotient_text(const std::string& dividend, const IndexPool::Atom& atom);

  Writer* out_;
  Parameters* parameters_;
  IndexPool pool_;
  std::vector<Variable> variables_;
  std::vector<std::string> lookups_;
  absl::flat_hash_map<Index, std::int64_t> last_offset_;  // added to each sum of atoms
};

}  // namespace vkfuse::detail
