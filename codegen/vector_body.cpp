#include "codegen/vector_body.hpp"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

template <class Items>
bool all_equal(const Items& items) {
  return std::ranges::count(items, items[0]) == std::ssize(items);
}

Lanes gather(DType dtype, const std::array<std::string, kLanes>& bits) {
  if (all_equal(bits)) return from_bits(dtype, bits[0], false);
  return from_bits(dtype, cat("uvec4(", absl::StrJoin(bits, ", "), ")"), true);
}

}  // namespace

VectorBody::VectorBody(Emitter& emitter, const Points& points, bool shares_loads)
    : emitter_(&emitter), shares_loads_(shares_loads), values_(emitter.kernel->instructions.size()) {
  for (int lane = 0; lane < kLanes; ++lane) {
    substitutions_.emplace_back(emitter.kernel->indices, emitter.indexing.pool(), points[lane].variables);
    spare_[lane] = points[lane].spare;
  }
}

Lanes VectorBody::value(int id) {
  if (const std::optional<Lanes>& known = values_[id]) return *known;
  const Instruction& instruction = emitter_->kernel->instructions[id];
  Writer& out = emitter_->out;
  Lanes result;
  switch (instruction.kind) {
    case Instruction::Kind::Scalar:
      result = from_bits(instruction.dtype, emitter_->parameters.scalar(instruction.source), false);
      break;
    case Instruction::Kind::Zero: result = identity(Op::Sum, instruction.dtype); break;
    case Instruction::Kind::Position: result = position(instruction.index, int32); break;
    case Instruction::Kind::Inside: result = below(instruction.index, instruction.bound); break;
    case Instruction::Kind::Load: result = load(instruction); break;
    case Instruction::Kind::Apply: {
      std::vector<Lanes> operands;
      for (const int operand : instruction.inputs()) operands.push_back(value(operand));
      result = apply(out, instruction.op, instruction.dtype, operands);
      break;
    }
    case Instruction::Kind::Reduce: ensure(false, "a skeleton defines each reduction before its use");
  }
  return values_[id].emplace(name(out, result));
}

VectorBody::Indices VectorBody::at_points(Index index) {
  Indices indices{};
  for (int lane = 0; lane < kLanes; ++lane) indices[lane] = substitutions_[lane](index);
  return indices;
}

Lanes VectorBody::position(Index index, DType dtype) {
  std::array<std::string, kLanes> texts;
  std::ranges::transform(at_points(index), texts.begin(),
                         [&](Index each) { return emitter_->indexing.text(each); });
  return gather(dtype, texts);
}

// A negative index has wrapped around, so one unsigned comparison checks both ends.
Lanes VectorBody::below(Index index, std::int64_t bound) {
  const Lanes limit{emitter_->parameters.size("bound", bound, static_cast<std::int64_t>(index)), bool_,
                    false};
  return apply(emitter_->out, Op::Less, bool_, {position(index, bool_), limit});
}

VectorBody::Slots VectorBody::slots(const Indices& elements) {
  IndexPool& pool = emitter_->indexing.pool();
  Slots result;
  for (int lane = 0; lane < kLanes; ++lane) {
    IndexPool::Sum sum = pool.sum(elements[lane]);
    if (std::ranges::any_of(sum.terms, [](const IndexPool::Term& term) { return term.second % kLanes != 0; }))
      continue;
    const auto component = static_cast<int>(((sum.constant % kLanes) + kLanes) % kLanes);
    sum.constant = (sum.constant - component) / kLanes;
    for (IndexPool::Term& term : sum.terms) term.second /= kLanes;
    result[lane] = Slot{pool.intern(sum), component};
  }
  return result;
}

bool VectorBody::is_whole_vector(const Slots& slots) {
  for (int lane = 0; lane < kLanes; ++lane) {
    const std::optional<Slot>& slot = slots[lane];
    if (!slot || slot->vector != slots[0].value_or(*slot).vector || slot->component != lane) return false;
  }
  return true;
}

std::string VectorBody::clamp(const Instruction& load, Index index, bool spare, int elements_each) {
  const std::string text = emitter_->indexing.text(index);
  if (!load.speculative && !spare) return text;
  const std::int64_t count =
      emitter_->kernel->bindings[load.source].bytes / info(load.dtype).bytes / elements_each;
  const std::string last = emitter_->parameters.size("last", count - 1, load.source);
  return emitter_->out.let("uint", "i", cat("min(", text, ", ", last, ")"));
}

std::string VectorBody::load_vector(const Instruction& load, Index vector, bool spare) {
  // Spare lanes trail the valid ones, so a run's start is in bounds if any of it is needed. Not so under a
  // pad.
  const std::optional<Index> run = load.speculative ? std::nullopt : emitter_->indexing.start_of_run(vector);
  const std::string at = clamp(load, run.value_or(vector), spare, kLanes);
  Buffers& buffers = emitter_->buffers;
  return emitter_->out.let(
      "uvec4", "w",
      run ? buffers.load_run(load.source, load.dtype, at) : buffers.load_vector(load.source, load.dtype, at));
}

Lanes VectorBody::load(const Instruction& load) {
  const Indices elements = at_points(load.index);
  const Slots slot = slots(elements);
  std::array<std::string, kLanes> bits;
  for (int lane = 0; lane < kLanes; ++lane) {
    // An aligned vector is in bounds if any of its elements is.
    const std::optional<Slot>& own = slot[lane];
    bool shared = false;
    bool element_spare = true;
    bool vector_spare = true;
    for (int other = 0; other < kLanes; ++other) {
      const bool same_element = elements[other] == elements[lane];
      const bool same_vector = own && slot[other] && slot[other]->vector == own->vector;
      shared |= same_vector && (!same_element || shares_loads_);
      element_spare &= !same_element || spare_[other];
      vector_spare &= !same_vector || spare_[other];
    }
    if (own && shared) {
      const std::string vector = load_vector(load, own->vector, vector_spare);
      if (is_whole_vector(slot)) return from_bits(load.dtype, vector, true);
      bits[lane] = lane_of({vector, load.dtype, true}, own->component).text;
    } else {
      const std::string at = clamp(load, elements[lane], element_spare, 1);
      bits[lane] =
          emitter_->out.let("uint", "w", emitter_->buffers.load_element(load.source, load.dtype, at));
    }
  }
  return gather(load.dtype, bits);
}

void VectorBody::store(const Store& store, const std::optional<Lanes>& valid) {
  Writer& out = emitter_->out;
  const Lanes stored = value(store.value);
  const Indices elements = at_points(store.index);
  const auto condition = [&](int lane) {
    return valid ? cat("if (", lane_of(*valid, lane).text, " != 0u) ") : "";
  };

  if (const Slots slot = slots(elements); slot[0] && is_whole_vector(slot)) {
    const std::string at = emitter_->indexing.text(slot[0]->vector);
    out.line(condition(0),
             emitter_->buffers.store_vector(store.binding, stored.dtype, at, to_bits(widen(stored))));
    return;
  }
  for (int lane = 0; lane < (all_equal(elements) ? 1 : kLanes); ++lane) {
    const std::string at = emitter_->indexing.text(elements[lane]);
    out.line(condition(lane), emitter_->buffers.store_element(store.binding, stored.dtype, at,
                                                              to_bits(lane_of(stored, lane))));
  }
}

}  // namespace vkfuse::detail
