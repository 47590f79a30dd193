#include "codegen/accumulator.hpp"

#include "codegen/exchange.hpp"

namespace vkfuse::detail {

Accumulator::Accumulator(Emitter& emitter, const Instruction& reduction)
    : emitter_(&emitter), op_(reduction.op) {
  const DType dtype = emitter.kernel->instructions[reduction.operands[0]].dtype;
  start_ = {emitter.start_of(op_, dtype)};
  if (is_arg_reduction(op_)) start_.push_back(identity(Op::Min, int32));
  for (const Lanes& start : start_) running_.push_back(declare("running", start));

  compensated_ = op_ == Op::Sum && info(dtype).kind == kFloat && emitter.kernel->schedule.block != 0;
  if (compensated_) {
    total_ = declare("total", start_[0]);
    error_ = declare("error", start_[0]);
  }
}

Lanes Accumulator::declare(const char* prefix, const Lanes& start) {
  const Lanes variable{emitter_->out.fresh_name(prefix), start.dtype, true};
  emitter_->out.line(variable_type(start.dtype, true), " ", variable.text, " = ", widen(start).text, ";");
  return variable;
}

// Knuth's two-sum: the exact rounding error of adding the block to the total.
void Accumulator::end_block() {
  if (!compensated_) return;
  Writer& out = emitter_->out;
  const auto emit = [&](Op op, const Lanes& a, const Lanes& b) { return apply(out, op, a.dtype, {a, b}); };
  const Lanes& block = running_[0];
  const Lanes sum = emit(Op::Add, total_, block);
  const Lanes block_taken = emit(Op::Subtract, sum, total_);
  const Lanes total_lost = emit(Op::Subtract, total_, emit(Op::Subtract, sum, block_taken));
  const Lanes lost = emit(Op::Add, total_lost, emit(Op::Subtract, block, block_taken));
  out.line(error_.text, " += ", lost.text, ";");
  out.line(total_.text, " = ", sum.text, ";");
  out.line(block.text, " = ", widen(start_[0]).text, ";");
}

void Accumulator::add(State elements, const std::optional<Lanes>& valid) {
  Writer& out = emitter_->out;
  for (std::size_t k = 0; valid && k < elements.size(); ++k) {
    elements[k] = apply(out, Op::Where, elements[k].dtype, {*valid, elements[k], start_[k]});
  }
  const State next = combine(running_, elements);
  for (std::size_t k = 0; k < next.size(); ++k) out.line(running_[k].text, " = ", next[k].text, ";");
}

// Commutative, so that both invocations of a pair arrive at the same bits.
Accumulator::State Accumulator::combine(const State& a, const State& b) {
  Writer& out = emitter_->out;
  if (!is_arg_reduction(op_)) return {apply(out, combiner(op_), a[0].dtype, {a[0], b[0]})};

  const auto test = [&](Op op, const Lanes& x, const Lanes& y) { return apply(out, op, bool_, {x, y}); };
  Lanes better = op_ == Op::ArgMax ? test(Op::Less, a[0], b[0]) : test(Op::Less, b[0], a[0]);
  Lanes tied = test(Op::Equal, a[0], b[0]);
  if (info(a[0].dtype).kind == kFloat) {
    const Lanes a_nan = test(Op::NotEqual, a[0], a[0]);
    const Lanes b_nan = test(Op::NotEqual, b[0], b[0]);
    better = test(Op::BitwiseOr, better, test(Op::Less, a_nan, b_nan));
    tied = test(Op::BitwiseOr, tied, test(Op::BitwiseAnd, a_nan, b_nan));
  }
  const Lanes take = test(Op::BitwiseOr, better, test(Op::BitwiseAnd, tied, test(Op::Less, b[1], a[1])));
  return {apply(out, Op::Where, a[0].dtype, {take, b[0], a[0]}),
          apply(out, Op::Where, int32, {take, b[1], a[1]})};
}

Lanes Accumulator::finish() {
  Writer& out = emitter_->out;
  const Schedule& schedule = emitter_->kernel->schedule;
  State state = running_;
  if (compensated_) {
    // Once the total is infinite, the error is NaN.
    const Lanes size = apply(out, Op::Abs, error_.dtype, {error_});
    const Lanes finite = apply(out, Op::Less, bool_, {size, identity(Op::Min, error_.dtype)});
    state = {apply(out, Op::Where, total_.dtype,
                   {finite, apply(out, Op::Add, total_.dtype, {total_, error_}), total_})};
  }

  if (!schedule.across) {
    const State vector = state;
    for (int lane = 0; lane < kLanes; ++lane) {
      State next;
      for (const Lanes& part : vector) next.push_back(lane_of(part, lane));
      state = lane == 0 ? next : combine(state, next);
    }
  }

  const int spacing = schedule.across ? schedule.group_size / schedule.team : 1;
  for (int distance = spacing; distance < spacing * schedule.team; distance *= 2) {
    State other;
    for (const Lanes& part : state) other.push_back(from_partner(*emitter_, part, distance));
    state = combine(state, other);
  }
  return state.back();
}

}  // namespace vkfuse::detail
