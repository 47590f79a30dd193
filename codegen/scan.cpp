// The Scan skeleton. A strand is one chunk of one line along the middle axis, and an invocation walks strands
// from end to end: four side by side, or one in steps of four.

#include <algorithm>
#include <vector>

#include "codegen/vector_body.hpp"

namespace vkfuse::detail {
namespace {

// Below this many elements, one kernel that moves them singly serves every shape.
constexpr std::int64_t kLargeElements = std::int64_t{1} << 16;

// Whether four strands side by side are aligned neighbours.
bool has_packs_across(const Kernel& kernel) {
  return kernel.rows >= kLargeElements && kernel.shape[2] % kLanes == 0;
}

// Whether four elements of one strand are. The last of a single line may run into the buffer's padding.
bool has_packs_along(const Kernel& kernel) {
  const Shape& shape = kernel.shape;
  return kernel.rows >= kLargeElements && shape[2] == 1 && (shape[0] == 1 || shape[1] % kLanes == 0) &&
         kernel.attributes[1] % kLanes == 0;
}

class ScanSkeleton {
 public:
  explicit ScanSkeleton(Emitter& emitter)
      : emitter_(&emitter),
        kernel_(emitter.kernel),
        store_(&kernel_->stores.front()),
        scan_(&kernel_->instructions[store_->value]),
        across_(!has_packs_along(*kernel_)),
        together_(!across_ || has_packs_across(*kernel_) ? kLanes : 1),
        length_(kernel_->shape[1]),
        chunk_(std::min(kernel_->attributes[1], length_)),
        chunks_(ceil_div(length_, chunk_)),
        width_(kernel_->shape[2] / (across_ ? together_ : 1)) {}

  void emit() {
    const int each = kLanes / together_;
    const std::int64_t count = kernel_->shape[0] * chunks_ * width_;
    emitter_->for_each_item({ceil_div(count, each), 1, each, each}, [&](Index first) {
      std::vector<Bundle> bundles;
      for (int k = 0; k < each; ++k) {
        // A spare one repeats the last, and stores the same values again.
        const std::string number = emitter_->indexing.text(pool().affine(first, 1, k));
        bundles.push_back(place(let(cat("min(", number, ", ", size("last_bundle", count - 1), ")"))));
      }
      walk(bundles);
    });
  }

 private:
  // The strands that `together` lanes take: neighbours or, unless they lie across, a single one.
  struct Bundle {
    Index origin;       // of the first one's line
    std::string start;  // along the line, in paces
  };
  // What is carried from one element to the next.
  struct State {
    Lanes total;
    Lanes segment;
  };

  Writer& out() { return emitter_->out; }
  IndexPool& pool() { return emitter_->indexing.pool(); }
  std::string let(const std::string& expression) { return out().let("uint", "i", expression); }
  std::string size(const char* role, std::int64_t value) { return emitter_->parameters.size(role, value); }
  [[nodiscard]] bool segmented() const { return scan_->operands.size() > 1; }
  // Elements of a strand in one turn of the loop.
  [[nodiscard]] int pace() const { return across_ ? 1 : kLanes; }
  std::string turns() { return size("turns", ceil_div(chunk_, pace())); }

  Bundle place(const std::string& number) {
    const std::string width = size("width", width_);
    const std::string chunks = size("chunks", chunks_);
    const std::string row = let(cat(number, " / ", width));
    const std::string outer = let(cat(row, " / ", chunks));
    const Index inner = emitter_->indexing.lookup(let(cat(number, " - ", row, " * ", width)), width_);
    const Index slab = emitter_->indexing.lookup(outer, kernel_->shape[0]);
    return {pool().add(pool().affine(slab, length_ * kernel_->shape[2]), pool().affine(inner, together_)),
            let(cat("(", row, " - ", outer, " * ", chunks, ") * ", turns()))};
  }

  Lanes declare(const char* prefix, DType dtype) {
    const Lanes variable{out().fresh_name(prefix), dtype, across_};
    out().line(variable_type(dtype, across_), " ", variable.text, " = ", glsl_type(dtype, across_), "(0);");
    return variable;
  }

  void walk(const std::vector<Bundle>& bundles) {
    const State carried{declare("total", scan_->dtype), segmented() ? declare("segment", int32) : Lanes{}};
    const std::int64_t paces = ceil_div(length_, pace());
    const std::string last = size("last_pace", paces - 1);
    out().line("uint next = 0u;");
    out().open("do");
    out().line("uint j = next++;");

    Points points;
    std::string inside;
    for (int lane = 0; lane < kLanes; ++lane) {
      const Bundle& bundle = bundles[lane / together_];
      const std::string wanted = let(cat(bundle.start, " + j"));
      const Index along = emitter_->indexing.lookup(let(cat("min(", wanted, ", ", last, ")")), paces);
      const Index offset = pool().affine(along, pace() * kernel_->shape[2], lane % together_);
      points[lane] = {{pool().add(bundle.origin, offset)}, lane > 0 && length_ % pace() != 0};
      append(inside, lane == 0 ? "" : ", ", wanted, " <= ", last);
    }
    VectorBody body(*emitter_, points);
    body.define(store_->value, totals(body, carried));
    body.store(*store_, name(out(), {cat("uvec4(", inside, ")"), bool_, true}));
    out().close(cat(" while (next < ", turns(), ");"));
  }

  Lanes totals(VectorBody& body, const State& carried) {
    const State elements{widen(body.value(scan_->operands[0])),
                         segmented() ? widen(body.value(scan_->operands[1])) : Lanes{}};
    State state = carried;
    std::string parts;
    for (int k = 0; k < pace(); ++k) {
      const auto part = [&](const Lanes& lanes) { return across_ ? lanes : lane_of(lanes, k); };
      state = advance(state, {part(elements.total), part(elements.segment)}, k == 0);
      append(parts, k == 0 ? "" : ", ", state.total.text);
    }
    const Lanes result =
        name(out(), {cat(glsl_type(scan_->dtype, true), "(", parts, ")"), scan_->dtype, true});
    out().line(carried.total.text, " = ", state.total.text, ";");
    if (segmented()) out().line(carried.segment.text, " = ", state.segment.text, ";");
    return result;
  }

  // A total starts as its first element itself, which keeps the sign of a zero.
  State advance(const State& before, const State& element, bool may_start_chunk) {
    std::optional<Lanes> continues;
    if (may_start_chunk) continues = Lanes{"uint(j != 0u)", bool_, false};
    if (segmented())
      continues = both(out(), continues, apply(out(), Op::Equal, bool_, {before.segment, element.segment}));
    const auto op = static_cast<Op>(kernel_->attributes[0]);
    const Lanes total = apply(out(), op, scan_->dtype, {before.total, element.total});
    return {continues ? apply(out(), Op::Where, scan_->dtype, {*continues, total, element.total}) : total,
            element.segment};
  }

  Emitter* emitter_;
  const Kernel* kernel_;
  const Store* store_;
  const Instruction* scan_;
  bool across_;   // a vector holds one element of four strands, not four of one
  int together_;  // lanes whose elements are neighbours
  std::int64_t length_;
  std::int64_t chunk_;
  std::int64_t chunks_;
  std::int64_t width_;  // bundles along the last axis
};

}  // namespace

void emit_scan(Emitter& emitter) { ScanSkeleton(emitter).emit(); }

}  // namespace vkfuse::detail
