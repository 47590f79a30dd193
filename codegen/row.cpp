// The Row skeleton: a team of invocations makes one pass over its row for each phase.

#include <algorithm>
#include <utility>

#include "codegen/accumulator.hpp"
#include "codegen/vector_body.hpp"
#include "ir/passes.hpp"

namespace vkfuse::detail {
namespace {

using Spread = Indexing::Spread;

class RowSkeleton {
 public:
  explicit RowSkeleton(Emitter& emitter)
      : emitter_(&emitter),
        kernel_(emitter.kernel),
        schedule_(kernel_->schedule),
        passes_(place(*kernel_)),
        known_(kernel_->instructions.size()) {}

  void emit() {
    place_invocation();
    place_columns();
    VectorBody row(*emitter_, row_points_);
    for (int phase = 0; phase <= passes_.count; ++phase) {
      for (int id = 0; id < std::ssize(known_); ++id) {
        const Placement& placement = passes_.instructions[id];
        if (placement.phase != phase || placement.per_column) continue;
        if (const std::optional<Lanes>& reduced = known_[id]) row.define(id, *reduced);
        known_[id] = row.value(id);
      }
      if (phase < passes_.count) emit_pass(phase);
    }

    std::optional<Lanes> valid = row_valid_;
    if (schedule_.team > 1) valid = both(valid, name(out(), {"uint(member == 0u)", bool_, false}));
    for (const Store& store : kernel_->stores) {
      if (!store.per_column) row.store(store, valid);
    }
  }

 private:
  Writer& out() { return emitter_->out; }
  IndexPool& pool() { return emitter_->indexing.pool(); }

  std::optional<Lanes> both(const std::optional<Lanes>& a, const std::optional<Lanes>& b) {
    if (a && b) return apply(out(), Op::BitwiseAnd, bool_, {*a, *b});
    return a ? a : b;
  }

  // A slot is what one team works on: a row or, going across, four. Returns its first row.
  Index place_team(std::int64_t slots, int rows_each) {
    const int teams = schedule_.group_size / schedule_.team;
    const bool spare_groups = emitter_->launch(ceil_div(slots, teams));
    const std::string count = emitter_->parameters.size("count", slots);
    Indexing& indexing = emitter_->indexing;
    if (teams == 1) {
      const bool is_subgroup =
          Buffers::loads_runs(*emitter_->limits) && schedule_.team == emitter_->limits->subgroup_size;
      if (is_subgroup) out().require("GL_KHR_shader_subgroup_basic");
      if (spare_groups) out().line("if (group >= ", count, ") return;");
      out().line("uint member = ", is_subgroup ? "gl_SubgroupInvocationID;" : "gl_LocalInvocationIndex;");
      member_ = indexing.variable("member", schedule_.team, columns_each(),
                                  is_subgroup ? Spread::Lane : Spread::Other);
      return indexing.variable("group", loose(slots), rows_each, Spread::Uniform);
    }

    // Neighbouring invocations read neighbouring vectors. A spare team stays for the barriers, on the last
    // row.
    const int divisor = schedule_.across ? teams : schedule_.team;
    const auto local = [&](bool inner) {
      return cat("gl_LocalInvocationIndex ", inner ? "% " : "/ ", divisor, "u");
    };
    out().line("uint member = ", local(!schedule_.across), ";");
    out().line("uint team = group * ", teams, "u + ", local(schedule_.across), ";");
    out().line("uint slot = min(team, ", count, " - 1u);");
    row_valid_ = name(out(), {cat("uint(team < ", count, ")"), bool_, false});
    member_ = indexing.variable("member", schedule_.team, columns_each(), Spread::Other);
    return indexing.variable("slot", loose(slots), rows_each, Spread::Other);
  }

  void place_invocation() {
    const int rows_each = schedule_.across ? kLanes : 1;
    const std::int64_t slots = ceil_div(kernel_->rows, rows_each);
    member_ = pool().constant(0);
    const Index first =
        schedule_.team == 1 ? emitter_->invocation(slots, rows_each) : place_team(slots, rows_each);

    const bool ragged = kernel_->rows % rows_each != 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      const Index row = pool().affine(first, 1, lane % rows_each);
      row_points_[lane] = {{row, pool().constant(0)}, ragged && lane > 0};
    }
    if (ragged)
      row_valid_ = both(row_valid_, VectorBody(*emitter_, row_points_).below(kernel_->row, kernel_->rows));
  }

  [[nodiscard]] int columns_each() const { return schedule_.across ? 1 : kLanes; }

  // Member `m` of a team takes vectors `m`, `m + team`, and so on: vector `j` of its own share at a time.
  void place_columns() {
    const std::int64_t step = std::int64_t{schedule_.team} * columns_each();
    vectors_ =
        std::max<std::int64_t>(vectors_per_invocation(kernel_->span, schedule_), schedule_.kept_vectors);
    if (schedule_.blocked) vectors_ = round_up(vectors_, kBlock);
    const bool even = vectors_ * step == kernel_->span && kernel_->columns % kernel_->span == 0;
    masked_ = !even || (!schedule_.large && step > 1);

    const Index own =
        pool().add(member_, emitter_->indexing.variable("j", loose(vectors_), step, Spread::Uniform));
    for (int lane = 0; lane < kLanes; ++lane) {
      const Point& row = row_points_[lane];
      const Index first = Substitution(kernel_->indices, pool(), row.variables)(kernel_->first_column);
      const Index column = pool().affine(pool().add(first, own), 1, lane % columns_each());
      column_points_[lane] = {{row.variables[0], column}, row.spare || masked_};
    }
  }

  void open_unrolled_loop(const char* counter, int count) {
    out().require("GL_EXT_control_flow_attributes");
    out().open("[[unroll]] for (uint ", counter, " = 0u; ", counter, " < ", count, "u; ++", counter, ")");
  }

  void open_loop() {
    if (schedule_.kept_vectors != 0) {
      open_unrolled_loop("j", schedule_.kept_vectors);
    } else if (schedule_.blocked) {
      out().open("for (uint block = 0u; block < ", emitter_->parameters.size("turns", vectors_ / kBlock),
                 "; ++block)");
      open_unrolled_loop("k", kBlock);
      out().line("uint j = block * ", kBlock, "u + k;");
    } else {
      out().open("for (uint j = 0u; j < ", emitter_->parameters.size("turns", vectors_), "; ++j)");
    }
  }

  void emit_pass(int pass) {
    std::vector<std::pair<int, Accumulator>> reductions;
    std::vector<std::pair<int, Lanes>> kept;
    for (int id = 0; id < std::ssize(known_); ++id) {
      const Instruction& instruction = kernel_->instructions[id];
      const Placement& placement = passes_.instructions[id];
      if (instruction.kind == Instruction::Kind::Reduce && placement.phase == pass + 1) {
        reductions.emplace_back(id, Accumulator(*emitter_, instruction));
      } else if (schedule_.kept_vectors != 0 && placement.reused && placement.first_pass == pass) {
        const std::string array = out().fresh_name("kept");
        out().line(glsl_type(instruction.dtype, true), " ", array, "[", schedule_.kept_vectors, "];");
        kept.emplace_back(id, Lanes{cat(array, "[j]"), instruction.dtype, true});
      }
    }

    open_loop();
    VectorBody body(*emitter_, column_points_);
    for (int id = 0; id < std::ssize(known_); ++id) {
      if (const std::optional<Lanes>& value = known_[id]) body.define(id, *value);
    }
    std::optional<Lanes> valid;
    if (masked_) valid = body.below(kernel_->column, kernel_->columns);
    for (const auto& [id, slot] : kept) out().line(slot.text, " = ", widen(body.value(id)).text, ";");
    for (auto& [id, accumulator] : reductions) {
      Accumulator::State elements;
      for (const int operand : kernel_->instructions[id].inputs()) elements.push_back(body.value(operand));
      accumulator.add(std::move(elements), valid);
    }
    if (pass == passes_.storing) store_columns(body, both(row_valid_, valid));
    out().close();
    if (schedule_.blocked) {
      for (auto& [id, accumulator] : reductions) accumulator.end_block();
      out().close();
    }

    for (const auto& [id, slot] : kept) known_[id] = slot;
    for (auto& [id, accumulator] : reductions) known_[id] = accumulator.finish();
  }

  // All loads come before all stores, since a buffer may be overwritten in place.
  void store_columns(VectorBody& body, const std::optional<Lanes>& valid) const {
    for (const Store& store : kernel_->stores) {
      if (store.per_column) body.value(store.value);
    }
    for (const Store& store : kernel_->stores) {
      if (store.per_column) body.store(store, valid);
    }
  }

  Emitter* emitter_;
  const Kernel* kernel_;
  Schedule schedule_;
  Passes passes_;
  std::vector<std::optional<Lanes>> known_;  // the values that outlive a pass

  Index member_{};  // the first column of this invocation's first vector
  Points row_points_;
  Points column_points_;
  std::optional<Lanes> row_valid_;
  std::int64_t vectors_ = 0;  // for each invocation, spare ones included
  bool masked_ = false;       // there may be spare columns
};

}  // namespace

void emit_row(Emitter& emitter) { RowSkeleton(emitter).emit(); }

}  // namespace vkfuse::detail
