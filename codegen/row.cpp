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
    const std::int64_t slots = ceil_div(kernel_->rows, rows_each());
    if (schedule_.team == 1) {
      member_ = pool().constant(0);
      emitter_->for_each_item({slots, 1, rows_each(), rows_each()}, [&](Index first) { emit_slot(first); });
    } else {
      emit_slot(place_team(slots));
    }
  }

 private:
  // By instruction: the reductions that a pass feeds, and the array elements that it keeps values in.
  using Reductions = std::vector<std::pair<int, Accumulator>>;
  using Kept = std::vector<std::pair<int, Lanes>>;

  Writer& out() { return emitter_->out; }
  IndexPool& pool() { return emitter_->indexing.pool(); }
  [[nodiscard]] int rows_each() const { return schedule_.across ? kLanes : 1; }
  [[nodiscard]] int columns_each() const { return kLanes / rows_each(); }
  [[nodiscard]] int member_step() const { return schedule_.across ? 1 : schedule_.together; }

  // A slot is what one team works on: a row or, going across, four from `first` on.
  void emit_slot(Index first) {
    place_rows(first);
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

    for (const Store& store : kernel_->stores) {
      if (store.per_column) continue;
      const Lanes leader{"uint(member == 0u)", bool_, false};
      row.store(store, schedule_.team == 1 ? row_valid_ : both(out(), row_valid_, leader));
    }
  }

  // Returns the first row of this invocation's team.
  Index place_team(std::int64_t slots) {
    const int teams = schedule_.group_size / schedule_.team;
    emitter_->launch(ceil_div(slots, teams));
    Indexing& indexing = emitter_->indexing;
    if (teams == 1) {
      const bool is_subgroup = emitter_->limits->runs && schedule_.team == emitter_->limits->subgroup_size;
      // lavapipe divides some ninety times to find the local index.
      out().line("uint member = ", is_subgroup ? "gl_SubgroupInvocationID;" : "gl_LocalInvocationIndex;");
      member_ = is_subgroup ? emitter_->lane(member_step())
                            : indexing.variable("member", schedule_.team, member_step(), Spread::Other);
      return indexing.variable("group", loose(slots), rows_each(), Spread::Uniform);
    }

    const std::string count = emitter_->parameters.size("count", slots);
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
    member_ = indexing.variable("member", schedule_.team, member_step(), Spread::Other);
    return indexing.variable("slot", loose(slots), rows_each(), Spread::Other);
  }

  void place_rows(Index first) {
    const bool ragged = kernel_->rows % rows_each() != 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      const Index row = pool().affine(first, 1, lane % rows_each());
      row_points_[lane] = {{row, pool().constant(0)}, ragged && lane > 0};
    }
    if (ragged)
      row_valid_ =
          both(out(), row_valid_, VectorBody(*emitter_, row_points_).below(kernel_->row, kernel_->rows));
  }

  // A team takes one vector for each member at a time, and its `j`th turn starts at column `j * step`.
  void place_columns() {
    const std::int64_t step = std::int64_t{schedule_.team} * columns_each();
    vectors_ =
        std::max<std::int64_t>(vectors_per_invocation(kernel_->span, schedule_), schedule_.kept_vectors);
    if (schedule_.block != 0) vectors_ = round_up(vectors_, schedule_.block);
    const bool even = vectors_ * step == kernel_->span && kernel_->columns % kernel_->span == 0;
    masked_ = !even || (!schedule_.large && step > 1);

    const Index own =
        pool().add(member_, emitter_->indexing.variable("j", loose(vectors_), step, Spread::Uniform));
    for (int lane = 0; lane < kLanes; ++lane) {
      const Point& row = row_points_[lane];
      const Index first = Substitution(kernel_->indices, pool(), row.variables)(kernel_->first_column);
      const Index column = pool().affine(pool().add(first, own), 1,
                                         schedule_.across ? 0 : lane_offset(schedule_, lane, schedule_.team));
      column_points_[lane] = {{row.variables[0], column}, row.spare || masked_};
    }
  }

  // Writes the loop over this invocation's vectors, numbered `j`.
  void loop(absl::FunctionRef<void()> body, absl::FunctionRef<void()> after_block) {
    if (schedule_.kept_vectors != 0) {
      emitter_->open_unrolled_loop("j", schedule_.kept_vectors);
      body();
      out().close();
      return;
    }
    const std::string next = out().fresh_name("next");
    const std::string end = emitter_->parameters.size("vectors", vectors_);
    const bool nested = schedule_.block > schedule_.unroll;
    out().line("uint ", next, " = 0u;");
    out().open("do");
    if (nested) out().open("do");
    if (schedule_.unroll > 1) emitter_->open_unrolled_loop("copy", schedule_.unroll);
    out().line("uint j = ", next, "++;");
    body();
    if (schedule_.unroll > 1) out().close();
    if (nested) out().close(cat(" while (", next, " % ", schedule_.block, "u != 0u);"));
    after_block();
    out().close(cat(" while (", next, " < ", end, ");"));
  }

  void emit_pass(int pass) {
    Reductions reductions;
    Kept kept;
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

    loop([&] { emit_vector(reductions, kept, pass == passes_.storing); },
         [&] {
           for (auto& [id, accumulator] : reductions) accumulator.end_block();
         });
    for (const auto& [id, slot] : kept) known_[id] = slot;
    for (auto& [id, accumulator] : reductions) known_[id] = accumulator.finish();
  }

  void emit_vector(Reductions& reductions, const Kept& kept, bool storing) {
    VectorBody body(*emitter_, column_points_);
    for (int id = 0; id < std::ssize(known_); ++id) {
      if (const std::optional<Lanes>& value = known_[id]) body.define(id, *value);
    }
    std::optional<Lanes> valid;
    if (masked_) valid = body.below(kernel_->column, kernel_->columns);
    for (const auto& [id, slot] : kept) out().line(slot.text, " = ", widen(body.value(id)).text, ";");
    for (auto& [id, accumulator] : reductions) {
      Accumulator::State elements;
      for (const int operand : kernel_->instructions[id].operands) elements.push_back(body.value(operand));
      accumulator.add(std::move(elements), valid);
    }
    if (storing) store_columns(body, both(out(), row_valid_, valid));
  }

  void store_columns(VectorBody& body, const std::optional<Lanes>& valid) const {
    for (const Store& store : kernel_->stores) {
      if (store.per_column) body.prepare(store);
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
