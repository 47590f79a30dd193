// The Attention skeleton. A team shares one query, or four, and each member holds its part of them and of
// their results. At each turn the team takes one key for each member: all add to every score, each turns one
// score into a weight, and all add every weighted value to their parts. The totals are scaled down whenever
// the greatest score rises (Milakov and Gimelshein, 2018), so no score is ever stored.

#include <algorithm>
#include <vector>

#include "absl/strings/str_join.h"
#include "codegen/exchange.hpp"
#include "codegen/vector_body.hpp"

namespace vkfuse::detail {
namespace {

using Spread = Indexing::Spread;

class AttentionSkeleton {
 public:
  explicit AttentionSkeleton(Emitter& emitter)
      : emitter_(&emitter),
        kernel_(emitter.kernel),
        schedule_(kernel_->schedule),
        attention_(
            static_cast<int>(std::ranges::find(kernel_->instructions, Op::Attention, &Instruction::op) -
                             kernel_->instructions.begin())),
        dtype_(kernel_->instructions[attention_].dtype),
        zero_(identity(Op::Sum, dtype_)),
        best_{"best", dtype_, schedule_.tile_rows > 1},
        sum_{"sum", dtype_, best_.wide} {}

  void emit() {
    place_team();
    load_queries();
    start_totals();
    out().line("uint first = 0u;");
    out().open("do");
    add_values(weigh(hide(scores())));
    out().close(cat(" while ((first += ", schedule_.team, "u) < stop);"));
    assign(sum_, over_team(Op::Add, sum_));
    emit_epilogue();
  }

 private:
  enum Role : std::uint8_t { Query, Key, Value, Mask };

  Writer& out() { return emitter_->out; }
  Indexing& indexing() { return emitter_->indexing; }
  IndexPool& pool() { return emitter_->indexing.pool(); }
  Parameters& parameters() { return emitter_->parameters; }
  Lanes apply(Op op, std::initializer_list<Lanes> operands) {
    const bool compares = info(op).op_class == OpClass::Comparison;
    return detail::apply(out(), op, compares ? bool_ : operands.end()[-1].dtype, operands);
  }
  void assign(const Lanes& variable, const Lanes& value) {
    out().line(variable.text, " = ", value.text, ";");
  }

  [[nodiscard]] int operand(Role role) const { return kernel_->instructions[attention_].operands[role]; }
  [[nodiscard]] Spread row_spread() const {
    return schedule_.group_size == schedule_.team ? Spread::Uniform : Spread::Other;
  }
  [[nodiscard]] int vectors(std::int64_t length) const {
    return static_cast<int>(vectors_per_invocation(length, schedule_));
  }
  // Whether some member's vector number `vector` runs past the end of a line.
  [[nodiscard]] bool is_ragged(int vector, std::int64_t length) const {
    return std::int64_t{vector + 1} * schedule_.team * kLanes > length;
  }
  [[nodiscard]] Lanes total(int row, int vector) const {
    return {cat("total", row, "_", vector), dtype_, true};
  }

  // This member's vector number `vector`, along the width or the depth.
  VectorBody part(Index row, Index key, int variable, int vector) {
    const std::int64_t length = variable == kDepthVariable ? kernel_->depth : kernel_->shape[2];
    Points points;
    for (int lane = 0; lane < kLanes; ++lane) {
      points[lane] = {{row, key, origin_, batch_, origin_}, is_ragged(vector, length)};
      points[lane].variables[variable] = pool().affine(
          member_, 1, (vector * schedule_.team * kLanes) + lane_offset(schedule_, lane, schedule_.team));
    }
    return {*emitter_, points};
  }

  // The same of a query or a key, with zeros past its end.
  Lanes deep_part(Role role, Index row, Index key, int vector) {
    VectorBody body = part(row, key, kDepthVariable, vector);
    Lanes loaded = body.value(operand(role));
    if (!is_ragged(vector, kernel_->depth)) return loaded;
    return apply(Op::Where, {body.below(kernel_->along, kernel_->depth), loaded, zero_});
  }

  void place_team() {
    const int team = schedule_.team;
    const int height = schedule_.group_size / team * schedule_.tile_rows;
    const std::int64_t blocks = ceil_div(kernel_->rows, height);
    emitter_->launch(kernel_->shape[0] * blocks);
    const std::string blocks_name = parameters().size("blocks", blocks);
    out().line("uint batch = group / ", blocks_name, ";");
    out().line("uint top = group % ", blocks_name, " * ", height, "u;");
    out().line("uint first_row = top",
               row_spread() == Spread::Uniform
                   ? ";"
                   : cat(" + gl_LocalInvocationIndex / ", team, "u * ", schedule_.tile_rows, "u;"));
    out().line("uint member = gl_LocalInvocationIndex % ", team, "u;");
    origin_ = pool().constant(0);
    batch_ = indexing().variable("batch", loose(kernel_->shape[0]), 1, Spread::Uniform);
    member_ = schedule_.together < kLanes ? emitter_->lane(schedule_.together)
                                          : indexing().variable("member", team, kLanes, Spread::Other);

    // Past the last query, a team works on that one again.
    last_row_ = parameters().size("last_row", kernel_->rows - 1);
    last_key_ = parameters().size("last_key", kernel_->columns - 1);
    out().line("int ahead = int(", parameters().size("ahead", kernel_->attributes[0]), ");");
    std::vector<std::string> horizons;
    for (int row = 0; row < schedule_.tile_rows; ++row) {
      const std::string name = out().let("uint", "row", cat("min(first_row + ", row, "u, ", last_row_, ")"));
      rows_.push_back(indexing().variable(name, loose(kernel_->rows), 1, row_spread()));
      horizons.push_back(cat("min(int(", name, ") + ahead, int(", last_key_, "))"));
    }
    horizon_ = for_rows(int32, horizons);
    out().line("uint stop = uint(clamp(int(min(top + ", height - 1, "u, ", last_row_, ")) + ahead, 0, int(",
               last_key_, "))) + 1u;");
  }

  // One scalar for each of the team's queries.
  Lanes for_rows(DType dtype, const std::vector<std::string>& each) {
    return name(out(),
                {cat(glsl_type(dtype, best_.wide), "(", absl::StrJoin(each, ", "), ")"), dtype, best_.wide});
  }

  void load_queries() {
    for (const Index row : rows_) {
      std::vector<Lanes>& query = queries_.emplace_back();
      for (int vector = 0; vector < vectors(kernel_->depth); ++vector)
        query.push_back(deep_part(Query, row, origin_, vector));
    }
  }

  // The greatest score starts finite, so that a run of -inf is never subtracted from itself.
  void start_totals() {
    const auto declare = [&](const Lanes& variable, const std::string& value) {
      out().line(variable_type(dtype_, variable.wide), " ", variable.text, " = ",
                 glsl_type(dtype_, variable.wide), "(", value, ");");
    };
    declare(best_, from_bits(dtype_, dtype_ == float64 ? "0xFFEFFFFFFFFFFFFFul" : "0xFF7FFFFFu", false).text);
    declare(sum_, "0");
    for (int row = 0; row < schedule_.tile_rows; ++row) {
      for (int vector = 0; vector < vectors(kernel_->shape[2]); ++vector) declare(total(row, vector), "0");
    }
  }

  // Opens a loop over this turn's keys, and returns the current one.
  Index open_keys() {
    emitter_->open_unrolled_loop("j", schedule_.team);
    out().line("uint key = min(first + j, ", last_key_, ");");
    return indexing().variable("key", loose(kernel_->columns), 1, Spread::Uniform);
  }

  // The scores of this member's own key.
  Lanes scores() {
    const std::string type = variable_type(dtype_, best_.wide);
    out().line(type, " partial[", schedule_.team, "];");
    const Index key = open_keys();
    std::vector<std::string> dots(rows_.size());
    for (int vector = 0; vector < vectors(kernel_->depth); ++vector) {
      const Lanes loaded = deep_part(Key, origin_, key, vector);
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        for (int lane = 0; lane < kLanes; ++lane) {
          const std::string a = lane_of(queries_[row][vector], lane).text;
          const std::string b = lane_of(loaded, lane).text;
          dots[row] = dots[row].empty() ? cat(a, " * ", b) : cat("fma(", a, ", ", b, ", ", dots[row], ")");
        }
        dots[row] = name(out(), {dots[row], dtype_, false}).text;
      }
    }
    out().line("partial[j] = ", for_rows(dtype_, dots).text, ";");
    out().close();

    // At each step a member hands half of its keys to a partner, and gets that one's sums for the other half.
    for (int distance = schedule_.team / 2; distance > 0; distance /= 2) {
      emitter_->open_unrolled_loop("j", distance);
      const Lanes upper{cat("(member & ", distance, "u)"), bool_, false};
      const Lanes low{"partial[j]", dtype_, best_.wide};
      const Lanes high{cat("partial[j + ", distance, "u]"), dtype_, best_.wide};
      const Lanes theirs = from_partner(*emitter_, apply(Op::Where, {upper, low, high}), distance);
      assign(low, apply(Op::Add, {apply(Op::Where, {upper, high, low}), theirs}));
      out().close();
    }
    return {"partial[0]", dtype_, best_.wide};
  }

  // Applies the mask, and makes the score -inf for a key that the query does not see.
  Lanes hide(Lanes score) {
    out().line("uint own_key = min(first + member, ", last_key_, ");");
    const Index key = indexing().variable("own_key", loose(kernel_->columns), 1, Spread::Other);
    Points points;
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      points[lane] = {{rows_[lane % rows_.size()], key, origin_, batch_, origin_}};
    Lanes mask = VectorBody(*emitter_, points).value(operand(Mask));
    if (!best_.wide) mask = lane_of(mask, 0);
    const Lanes hidden = identity(Op::Max, dtype_);
    if (mask.dtype != bool_) {
      score = apply(Op::Add, {score, mask});
      mask = apply(Op::NotEqual, {mask, hidden});
    }
    const Lanes seen = apply(Op::LessEqual, {{"int(first + member)", int32, false}, horizon_});
    return apply(Op::Where, {apply(Op::BitwiseAnd, {seen, mask}), score, hidden});
  }

  Lanes over_team(Op op, Lanes value) {
    for (int distance = 1; distance < schedule_.team; distance *= 2)
      value = apply(op, {value, from_partner(*emitter_, value, distance)});
    return value;
  }

  // Brings the totals up to date with the greatest score. The weight of a hidden key is negative.
  Lanes weigh(const Lanes& score) {
    const Lanes best = apply(Op::Maximum, {best_, over_team(Op::Maximum, score)});
    const Lanes scale = apply(Op::Exp, {apply(Op::Subtract, {best_, best})});
    const Lanes weight = apply(Op::Exp, {apply(Op::Subtract, {score, best})});
    assign(sum_, apply(Op::Add, {apply(Op::Multiply, {sum_, scale}), weight}));
    assign(best_, best);
    for (int row = 0; row < schedule_.tile_rows; ++row) {
      for (int vector = 0; vector < vectors(kernel_->shape[2]); ++vector)
        out().line(total(row, vector).text, " *= ", lane_of(scale, row).text, ";");
    }
    const Lanes hidden = identity(Op::Max, dtype_);
    return apply(Op::Where, {apply(Op::Equal, {score, hidden}), hidden, weight});
  }

  // A hidden key's value may be anything, as in a cache that is not yet full, so it is not multiplied by
  // zero.
  void add_values(const Lanes& own_weight) {
    const Index key = open_keys();
    const Lanes weights = from_teammate(*emitter_, own_weight, "member ^ j");
    for (int vector = 0; vector < vectors(kernel_->shape[2]); ++vector) {
      const Lanes values = widen(part(origin_, key, kWidthVariable, vector).value(operand(Value)));
      for (int row = 0; row < schedule_.tile_rows; ++row) {
        const Lanes weight = lane_of(weights, row);
        const std::string sum = total(row, vector).text;
        out().line(sum, " = mix(fma(", widen(weight).text, ", ", values.text, ", ", sum, "), ", sum,
                   ", bvec4(", weight.text, " < 0.0));");
      }
    }
    out().close();
  }

  // One copy of the epilogue serves every query: the totals move up through the first's variables.
  void emit_epilogue() {
    const std::int64_t width = kernel_->shape[2];
    if (row_spread() != Spread::Uniform) out().line("if (first_row > ", last_row_, ") return;");
    out().line("uint row = first_row;");
    out().open("do");
    const Index row = indexing().variable("row", loose(kernel_->rows), 1, row_spread());
    const Lanes sum = lane_of(sum_, 0);
    const Lanes divisor = apply(Op::Where, {apply(Op::Equal, {sum, zero_}), identity(Op::Prod, dtype_), sum});
    for (int vector = 0; vector < vectors(width); ++vector) {
      VectorBody body = part(row, origin_, kWidthVariable, vector);
      Lanes result = apply(Op::Divide, {total(0, vector), divisor});
      if (kernel_->attributes[1] != 0) {
        const Lanes statistic =
            apply(Op::Where, {body.below(kernel_->across, width - 1), lane_of(best_, 0), sum});
        result = apply(Op::Where, {body.below(kernel_->across, width - 2), result, statistic});
      }
      body.define(attention_, result);
      std::optional<Lanes> valid;
      if (is_ragged(vector, width)) valid = body.below(kernel_->across, width);
      for (const Store& store : kernel_->stores) body.prepare(store);
      for (const Store& store : kernel_->stores) body.store(store, valid);
      for (int next = 1; next < schedule_.tile_rows; ++next)
        assign(total(next - 1, vector), total(next, vector));
    }
    if (best_.wide) out().line("sum = sum.yzwx, best = best.yzwx;");
    out().close(cat(" while (++row <= min(first_row + ", schedule_.tile_rows - 1, "u, ", last_row_, "));"));
  }

  Emitter* emitter_;
  const Kernel* kernel_;
  Schedule schedule_;
  int attention_;  // the instruction
  DType dtype_;
  Lanes zero_;
  // These three have one scalar for each query.
  Lanes best_;     // the greatest score so far
  Lanes sum_;      // of this member's weights, and in the end of the team's
  Lanes horizon_;  // the last key that it sees

  std::string last_row_;
  std::string last_key_;
  Index origin_{};
  Index batch_{};
  Index member_{};  // where this member's vectors start
  std::vector<Index> rows_;
  std::vector<std::vector<Lanes>> queries_;
};

}  // namespace

void emit_attention(Emitter& emitter) { AttentionSkeleton(emitter).emit(); }

}  // namespace vkfuse::detail
