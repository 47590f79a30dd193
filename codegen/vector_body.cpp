#include "codegen/vector_body.hpp"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_join.h"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

Writer::Topic pack_key(const Instruction& load, Index pack) {
  return {Writer::Topic::Kind::Pack, static_cast<std::uint32_t>(pack), load.source};
}

// Such as `v.zw`.
std::string components(const std::string& vector, int first, int count) {
  return count == kLanes ? vector : cat(vector, ".", std::string_view("xyzw").substr(first, count));
}

template <class Items>
bool all_equal(const Items& items) {
  return std::ranges::count(items, items[0]) == std::ssize(items);
}

Lanes gather(DType dtype, const std::array<std::string, kLanes>& bits) {
  if (all_equal(bits)) return from_bits(dtype, bits[0], false);
  return from_bits(dtype, cat(glsl_type(bits_type(dtype), true), "(", absl::StrJoin(bits, ", "), ")"), true);
}

}  // namespace

VectorBody::VectorBody(Emitter& emitter, const Points& points)
    : emitter_(&emitter), values_(emitter.kernel->instructions.size()) {
  substitutions_.reserve(kLanes);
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
      result = from_bits(instruction.dtype,
                         emitter_->parameters.scalar(instruction.source, instruction.dtype), false);
      break;
    case Instruction::Kind::Zero: result = emitter_->start_of(Op::Sum, instruction.dtype); break;
    case Instruction::Kind::Position: result = position(instruction.index, int32); break;
    case Instruction::Kind::Inside: result = below(instruction.index, instruction.bound); break;
    case Instruction::Kind::Load: result = load(instruction); break;
    case Instruction::Kind::Apply: {
      absl::InlinedVector<Lanes, 3> operands;
      for (const int operand : instruction.operands) operands.push_back(value(operand));
      if (instruction.op == Op::Cast || instruction.op == Op::Bitcast)
        hide_constant(instruction, operands[0]);
      result = instruction.op == Op::Function
                   ? apply(out, *emitter_->kernel->programs[instruction.source], instruction.dtype, operands)
                   : apply(out, instruction.op, instruction.dtype, operands);
      break;
    }
    case Instruction::Kind::Reduce: ensure(false, "a skeleton defines each reduction before its use");
  }
  return values_[id].emplace(name(out, std::move(result)));
}

// A driver can work out an integer, such as `i ^ i`. With the float zero that this then becomes, lavapipe
// divides and multiplies by the algebra of reals. So a computed integer first meets a zero that only we know
// of.
void VectorBody::hide_constant(const Instruction& cast, Lanes& operand) {
  const Instruction::Kind source = emitter_->kernel->instructions[cast.operands[0]].kind;
  if (info(cast.dtype).kind != kFloat || info(operand.dtype).kind == kFloat ||
      source == Instruction::Kind::Load || source == Instruction::Kind::Scalar) {
    return;
  }
  const Lanes zero{cat(glsl_type(operand.dtype, false), "(", emitter_->parameters.size("zero", 0), ")"),
                   operand.dtype};
  operand = apply(emitter_->out, Op::BitwiseOr, operand.dtype, {operand, zero});
}

VectorBody::Indices VectorBody::at_points(Index index) {
  Indices indices{};
  for (int lane = 0; lane < kLanes; ++lane) {
    // Clamped, whatever the value: an index out of range never touches other memory.
    indices[lane] = substitutions_[lane](index, [&](const IndexPool::Lookup& from, std::int64_t extent) {
      const std::string wanted = lane_of(value(from.source), lane).text;
      const std::string last = emitter_->parameters.size("last_index", extent - 1, from.source);
      return emitter_->indexing.lookup(
          emitter_->out.let("uint", "i", cat("min(uint(", wanted, "), ", last, ")")), extent);
    });
  }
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

VectorBody::Slots VectorBody::slots(const Indices& elements, int width) {
  IndexPool& pool = emitter_->indexing.pool();
  Slots result;
  for (int lane = 0; lane < kLanes; ++lane) {
    IndexPool::Sum sum = pool.sum(elements[lane]);
    const auto unaligned = [&](const IndexPool::Term& term) { return term.second % width != 0; };
    if (std::ranges::any_of(sum.terms, unaligned)) continue;
    const auto component = static_cast<int>(((sum.constant % width) + width) % width);
    sum.constant = (sum.constant - component) / width;
    for (IndexPool::Term& term : sum.terms) term.second /= width;
    result[lane] = Slot{pool.intern(sum), component};
  }
  return result;
}

// Whether the lanes are whole packs, in order.
bool VectorBody::fill_packs(const Slots& slots, int width) {
  for (int lane = 0; lane < kLanes; ++lane) {
    const std::optional<Slot>& slot = slots[lane];
    const std::optional<Slot>& first = slots[lane - (lane % width)];
    if (!slot || !first || slot->pack != first->pack || slot->component != lane % width) return false;
  }
  return true;
}

Buffers::Place VectorBody::place_of(const Instruction& load, Index index, Index first, int width,
                                    bool spare) {
  Indexing& indexing = emitter_->indexing;
  IndexPool& pool = indexing.pool();
  const int longest_stride = emitter_->buffers.longest_run_stride(load.dtype, width);
  std::optional<Indexing::Run> run = indexing.as_run(index, longest_stride);
  // Spare lanes trail the valid ones, so a run starts in bounds if any of it is needed. Not so after a pad.
  if (run && load.speculative && indexing.may_straddle_zero(*run)) run.reset();

  Buffers::Place place{load.source, load.dtype, width, "", run ? run->stride : 0};
  if (run) {
    // The runs of one vector share an address, as far as the slack after a buffer reaches.
    const Range distance = pool.range(pool.add(index, pool.affine(first, -1)));
    const std::int64_t length = run->stride * run->lanes;
    if (!load.speculative && distance.min == distance.max && distance.min > 0 && distance.min % length == 0 &&
        distance.min + length <= longest_stride * run->lanes) {
      place.ahead = static_cast<int>(distance.min);
    }
    place.at = indexing.text(pool.affine(run->start, 1, -place.ahead));
  } else if (emitter_->limits->runs && longest_stride != 0 && !load.speculative && !spare &&
             indexing.is_uniform(index)) {
    std::tie(place.at, place.ahead) = indexing.text_and_rest(index);
  } else {
    place.at = indexing.text(index);
  }
  if (load.speculative || spare) {
    const std::int64_t last =
        (emitter_->kernel->bindings[load.source].bytes / info(load.dtype).bytes / width) - 1;
    place.at = emitter_->out.let(
        "uint", "i", cat("min(", place.at, ", ", emitter_->parameters.size("last", last, load.source), ")"));
  }
  return place;
}

std::string VectorBody::load_at(const Instruction& load, Index index, Index first, int width, bool spare) {
  Writer& out = emitter_->out;
  if (const std::string* loaded = width > 1 ? out.recall(pack_key(load, index)) : nullptr) return *loaded;
  std::string bits = emitter_->buffers.load(place_of(load, index, first, width, spare));
  if (width == 1) return out.let(glsl_type(bits_type(load.dtype), false), "w", std::move(bits));
  const char* vector = info(load.dtype).bytes == 8 ? "u64vec" : "uvec";
  return out.remember(pack_key(load, index), out.let(cat(vector, width), "w", std::move(bits)));
}

void VectorBody::preload_packs() {
  for (const Instruction& instruction : emitter_->kernel->instructions) {
    if (instruction.kind != Instruction::Kind::Load || !instruction.operands.empty()) continue;
    const int width = emitter_->buffers.pack_width(instruction.dtype);
    if (width > 1 && fill_packs(slots(at_points(instruction.index), width), width)) load(instruction);
  }
}

Lanes VectorBody::load(const Instruction& load) {
  const int width = emitter_->buffers.pack_width(load.dtype);
  const Indices elements = at_points(load.index);
  const Slots slot = slots(elements, width);
  std::array<std::string, kLanes> bits;
  for (int lane = 0; lane < kLanes; ++lane) {
    if (lane > 0 && elements[lane] == elements[lane - 1]) {
      bits[lane] = bits[lane - 1];
      continue;
    }
    // A pack is in bounds if any of its elements is.
    const std::optional<Slot>& own = slot[lane];
    bool shared = own && emitter_->out.recall(pack_key(load, own->pack)) != nullptr;
    bool element_spare = true;
    bool pack_spare = true;
    for (int other = 0; other < kLanes; ++other) {
      const bool same_element = elements[other] == elements[lane];
      const bool same_pack = own && slot[other] && slot[other]->pack == own->pack;
      shared |= same_pack && !same_element;
      element_spare &= !same_element || spare_[other];
      pack_spare &= !same_pack || spare_[other];
    }
    if (own && shared) {
      const std::string pack = load_at(load, own->pack, slot[0].value_or(*own).pack, width, pack_spare);
      if (width == kLanes && fill_packs(slot, width)) return from_bits(load.dtype, pack, true);
      bits[lane] = components(pack, own->component, 1);
    } else {
      bits[lane] = load_at(load, elements[lane], elements[0], 1, element_spare);
    }
  }
  return gather(load.dtype, bits);
}

void VectorBody::prepare(const Store& store) {
  value(store.value);
  if (store.condition >= 0) value(store.condition);
  at_points(store.index);
}

void VectorBody::store(const Store& store, std::optional<Lanes> valid) {
  Writer& out = emitter_->out;
  if (store.condition >= 0) valid = both(out, valid, value(store.condition));
  if (store.maximum) {
    store_maximum(store, valid);
    return;
  }
  const Lanes stored = value(store.value);
  const Indices elements = at_points(store.index);
  const int pack_width = emitter_->buffers.pack_width(stored.dtype);
  const Slots slot = slots(elements, pack_width);
  const bool lanes_differ = valid && valid->wide;
  // After an update's last element comes not padding, but another element.
  const int width = fill_packs(slot, pack_width) && !(store.updates() && lanes_differ) ? pack_width : 1;
  const bool once = all_equal(elements) && !store.updates();

  Indexing& indexing = emitter_->indexing;
  const std::string bits = out.let(glsl_type(bits_type(stored.dtype), true), "w", to_bits(widen(stored)));
  for (int lane = 0; lane < (once ? 1 : kLanes); lane += width) {
    const Index index = width == 1 ? elements[lane] : slot[lane].value_or(Slot{}).pack;
    const std::optional<Indexing::Run> run =
        indexing.as_run(index, emitter_->buffers.longest_run_stride(stored.dtype, width));
    const Buffers::Place place{store.binding, stored.dtype, width, indexing.text(run ? run->start : index),
                               run ? run->stride : 0};
    const std::string condition = valid ? cat("if (", lane_of(*valid, lane).text, " != 0u) ") : "";
    out.line(condition, emitter_->buffers.store(place, components(bits, lane, width)));
  }
}

void VectorBody::store_maximum(const Store& store, const std::optional<Lanes>& valid) {
  Writer& out = emitter_->out;
  Lanes values = value(store.value);
  if (valid) values = apply(out, Op::Where, uint32, {*valid, values, identity(Op::Max, uint32)});
  Lanes most = lane_of(values, 0);
  for (int lane = 1; values.wide && lane < kLanes; ++lane)
    most = apply(out, Op::Maximum, uint32, {most, lane_of(values, lane)});
  const Buffers::Place place{store.binding, uint32, 1, emitter_->indexing.text(at_points(store.index)[0])};
  out.line("if (", most.text, " != 0u) ", emitter_->buffers.store_maximum(place, most.text));
}

std::optional<Lanes> both(Writer& out, const std::optional<Lanes>& a, const std::optional<Lanes>& b) {
  if (a && b) return apply(out, Op::BitwiseAnd, bool_, {*a, *b});
  return a ? a : b;
}

}  // namespace vkfuse::detail
