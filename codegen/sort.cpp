// The Sort skeleton. In the first pass an invocation puts one short run in order, in registers. In a later
// pass it writes one piece of the merger of two runs, having found by bisection where that piece starts in
// each (Odeh et al., "Merge Path", 2012).

#include <algorithm>
#include <bit>

#include "absl/strings/substitute.h"
#include "codegen/vector_body.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

constexpr std::int64_t kMostInRegisters = 32;  // records

// The records that one invocation merges. Short pieces keep a GPU full. On a CPU, long ones give each lane
// pages of its own, which the prefetcher can follow: 2^20 records take 45% less time in pieces of 1,024 than
// in pieces of 128. Smaller sorts keep about a thousand pieces, to share between cores.
std::int64_t longest_piece(const Emitter& emitter) {
  if (!emitter.limits->cpu) return 8;
  const auto records = static_cast<std::uint64_t>(emitter.kernel->shape[0] * emitter.kernel->shape[1]);
  return std::clamp<std::int64_t>(static_cast<std::int64_t>(std::bit_floor(records / 1024)), 32, 1024);
}

class SortSkeleton {
 public:
  explicit SortSkeleton(Emitter& emitter)
      : emitter_(&emitter),
        kernel_(emitter.kernel),
        store_(&kernel_->stores.front()),
        words_(static_cast<int>(kernel_->shape[2])) {}

  void emit() {
    const std::int64_t before = kernel_->attributes[0];
    const std::int64_t after = kernel_->attributes[1];
    const std::int64_t piece = before == 1 ? after : std::min(after, longest_piece(*emitter_));
    ensure(words_ >= 2 && words_ <= kLanes, "a record fits a vector");
    ensure(std::has_single_bit(static_cast<std::uint64_t>(after)) && after >= kLanes &&
               (before == 1 ? after <= kMostInRegisters : after == 2 * before),
           "a pass sorts short runs, or merges pairs of them");
    declare_order();

    const std::int64_t pieces = ceil_div(kernel_->shape[1], piece);
    emitter_->for_each_item({kernel_->shape[0] * pieces, 1, 1, 1}, [&](Index item) {
      const std::string number = emitter_->indexing.text(item);
      out().line("uint records = ", size("records", kernel_->shape[1]), ";");
      out().line("uint line = ", number, " / ", size("pieces", pieces), ";");
      out().line("uint first = (", number, " - line * ", size("pieces", pieces), ") * ", size("piece", piece),
                 ";");
      if (before == 1) {
        sort_run(static_cast<int>(after));
      } else {
        find_starts(size("run", before));
        merge(size("piece", piece));
      }
    });
  }

 private:
  Writer& out() { return emitter_->out; }
  IndexPool& pool() { return emitter_->indexing.pool(); }
  std::string size(const char* role, std::int64_t value) { return emitter_->parameters.size(role, value); }

  // A record is one vector, and `kBeyond` stands for those past the end of a run: nothing comes after it.
  void declare_order() {
    std::string less;
    for (int word = words_ - 1; word >= 0; --word) {
      less = less.empty() ? absl::Substitute("a[$0] < b[$0]", word)
                          : absl::Substitute("(a[$0] == b[$0] ? $1 : a[$0] < b[$0])", word, less);
    }
    out().declare(cat("#define Record uvec", words_, "\nconst Record kBeyond = Record(~0u);\n",
                      "bool precedes(Record a, Record b) { return ", less, "; }"));
  }

  // The position of the first word of a record of this invocation's line. The writer takes every name for a
  // constant, so `record` is copied to one.
  Index locate(const std::string& record) {
    const std::string name = out().fresh_name("at");
    out().line("uint ", name, " = ", record, ";");
    const std::int64_t records = kernel_->shape[1];
    const Index line = emitter_->indexing.lookup("line", loose(kernel_->shape[0]));
    return pool().affine(pool().add(pool().affine(line, records), emitter_->indexing.lookup(name, records)),
                         words_);
  }

  // An expression for a record. One outside the line gives the last.
  std::string read(const std::string& record) {
    const Index first = locate(cat("min(", record, ", records - 1u)"));
    Points points;
    for (int lane = 0; lane < kLanes; ++lane)
      points[lane] = {{pool().affine(first, 1, std::min(lane, words_ - 1))}};
    const int operand = kernel_->instructions[store_->value].operands[0];
    return cat("Record(", VectorBody(*emitter_, points).value(operand).text, ")");
  }

  std::string read_before(const std::string& record, const std::string& end) {
    return cat("mix(kBeyond, ", read(record), ", bvec", words_, "(", record, " < ", end, "))");
  }

  // Stores four records of the array `sorted`, from `from` on, at `first`, and moves that on. A pack never
  // holds words of two records here, so a ragged end is stored exactly.
  void write(const std::string& from) {
    const Index start = locate("first");
    for (int vector = 0; vector < words_; ++vector) {
      Points points;
      std::string words;
      std::string inside;
      for (int lane = 0; lane < kLanes; ++lane) {
        const int word = (vector * kLanes) + lane;
        const char* comma = lane == 0 ? "" : ", ";
        points[lane] = {{pool().affine(start, 1, word)}};
        append(words, comma, "sorted[", from, word / words_, "][", word % words_, "]");
        append(inside, comma, "first + ", word / words_, "u < records");
      }
      VectorBody body(*emitter_, points);
      body.define(store_->value, name(out(), {cat("uvec4(", words, ")"), uint32, true}));
      body.store(*store_, name(out(), {cat("uvec4(", inside, ")"), bool_, true}));
    }
    out().line("first += ", kLanes, "u;");
  }

  void sort_run(int count) {
    out().declare(
        "void order(inout Record a, inout Record b) {\n"
        "  bool swap = precedes(b, a);\n"
        "  Record low = swap ? b : a;\n"
        "  b = swap ? a : b;\n"
        "  a = low;\n"
        "}");
    out().line("Record sorted[", count, "];");
    emitter_->open_unrolled_loop("k", count);
    out().line("sorted[k] = ", read_before("first + k", "records"), ";");
    out().close();

    // Batcher's odd-even merge sort.
    for (int run = 1; run < count; run *= 2) {
      for (int gap = run; gap > 0; gap /= 2) {
        for (int low = gap % run; low + gap < count; ++low) {
          const bool paired = (low - (gap % run)) / gap % 2 == 0;
          if (paired && low / (2 * run) == (low + gap) / (2 * run))
            out().line("order(sorted[", low, "], sorted[", low + gap, "]);");
        }
      }
    }

    emitter_->open_unrolled_loop("k", count / kLanes);
    write(cat("k * ", kLanes, "u + "));
    out().close();
  }

  // The runs are [start, middle) and [middle, end). Leaves `left` and `right` at the first record of each
  // that does not go before `first`.
  void find_starts(const std::string& run) {
    out().line("uint start = first & ~(2u * ", run, " - 1u);");
    out().line("uint middle = min(start + ", run, ", records);");
    out().line("uint end = min(middle + ", run, ", records);");
    out().line("uint left = first - min(first - start, end - middle);");
    out().line("uint high = min(first, middle);");
    out().open("do");
    out().line("uint probe = (left + high) / 2u;");
    const std::string ours = read("probe");
    out().line("bool earlier = precedes(", ours, ", ", read("middle + first - probe - 1u"), ");");
    out().line("left = earlier ? min(probe + 1u, high) : left;");
    out().line("high = earlier ? high : probe;");
    out().close(" while (left < high);");
    out().line("uint right = middle + first - left;");
  }

  void merge(const std::string& piece) {
    out().line("Record a = ", read_before("left", "middle"), ";");
    out().line("Record b = ", read_before("right", "end"), ";");
    out().line("uint stop = min(first + ", piece, ", end);");
    out().open("do");
    out().line("Record sorted[", kLanes, "];");
    emitter_->open_unrolled_loop("k", kLanes);
    out().line("bool from_left = precedes(a, b);");
    out().line("sorted[k] = from_left ? a : b;");
    out().line("left += uint(from_left);");
    out().line("right += uint(!from_left);");
    out().line("uint wanted = from_left ? left : right;");
    out().line("Record next = ", read_before("wanted", "(from_left ? middle : end)"), ";");
    out().line("a = from_left ? next : a;");
    out().line("b = from_left ? b : next;");
    out().close();
    write("");
    out().close(" while (first < stop);");
  }

  Emitter* emitter_;
  const Kernel* kernel_;
  const Store* store_;
  int words_;
};

}  // namespace

void emit_sort(Emitter& emitter) { SortSkeleton(emitter).emit(); }

}  // namespace vkfuse::detail
