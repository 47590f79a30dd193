// The Contract skeleton: an invocation holds a few rows of one vector of the result, and adds the products to
// them column by column. So each sum has the same order under every schedule and for any strides; but for
// cooperative matrices, whose order is the hardware's.

#include <algorithm>
#include <vector>

#include "codegen/cooperative.hpp"
#include "codegen/vector_body.hpp"

namespace vkfuse::detail {
namespace {

using Spread = Indexing::Spread;

class ContractSkeleton {
 public:
  explicit ContractSkeleton(Emitter& emitter)
      : emitter_(&emitter),
        kernel_(emitter.kernel),
        schedule_(kernel_->schedule),
        product_(static_cast<int>(std::ranges::find(kernel_->instructions, Op::MatMul, &Instruction::op) -
                                  kernel_->instructions.begin())),
        dtype_(kernel_->instructions[product_].dtype),
        lanes_(schedule_.tile_width),
        tile_height_(schedule_.group_size / lanes_ * schedule_.tile_rows),
        tile_width_(lanes_ * kLanes) {}

  void emit() {
    place_tile();
    for (int row = 0; row < schedule_.tile_rows; ++row) {
      out().line(glsl_type(dtype_, true), " sum", row, " = ", glsl_type(dtype_, true), "(0);");
    }
    place_columns();
    if (staged()) {
      if (schedule_.cooperative) cooperative_.emplace(*emitter_);
      loop(schedule_.tile_depth, 1, "stop", [&](Index first) { multiply_staged(first); });
      if (cooperative_) cooperative_->finish(own_row());
    } else {
      multiply_directly();
    }
    emit_epilogue();
  }

 private:
  static constexpr int kPadding = 4;  // spreads the columns of a staged tile over the memory's banks

  Writer& out() { return emitter_->out; }
  Indexing& indexing() { return emitter_->indexing; }
  IndexPool& pool() { return emitter_->indexing.pool(); }
  [[nodiscard]] bool staged() const { return schedule_.tile_depth != 0; }
  [[nodiscard]] int operand(int side) const { return kernel_->instructions[product_].operands[side]; }
  [[nodiscard]] Point point(Index row, Index column, Index across, bool spare) const {
    return {{row, column, across, batch_}, spare};
  }

  // Neighbouring groups go down the result, and so share the second operand's tiles.
  void place_tile() {
    Parameters& parameters = emitter_->parameters;
    const std::int64_t down = ceil_div(kernel_->rows, tile_height_);
    const std::int64_t across = ceil_div(kernel_->shape[2], tile_width_);
    emitter_->launch(kernel_->shape[0] * down * across);
    const std::string down_name = parameters.size("down", down);
    const std::string across_name = parameters.size("across", across);
    out().line("uint y = group % ", down_name, ";");
    out().line("uint x = group / ", down_name, " % ", across_name, ";");
    out().line("uint batch = group / ", down_name, " / ", across_name, ";");
    batch_ = indexing().variable("batch", loose(kernel_->shape[0]), 1, Spread::Uniform);
    top_ = indexing().variable("y", loose(down), tile_height_, Spread::Uniform);
    left_ = indexing().variable("x", loose(across), tile_width_, Spread::Uniform);
    ragged_ = staged() || kernel_->shape[2] % tile_width_ != 0;

    out().line("uint lane = gl_LocalInvocationIndex % ", lanes_, "u;");
    out().line(
        "uint first_row = y * ", tile_height_, "u",
        staged() ? cat(" + gl_LocalInvocationIndex / ", lanes_, "u * ", schedule_.tile_rows, "u;") : ";");
    const Index own = schedule_.together < kLanes
                          ? emitter_->lane(schedule_.together)
                          : indexing().variable("lane", lanes_, kLanes, Spread::Other);
    for (int lane = 0; lane < kLanes; ++lane) {
      across_[lane] = pool().affine(pool().add(left_, own), 1, lane_offset(schedule_, lane, lanes_));
    }
  }

  // This part's columns are those from `next` to `stop`.
  void place_columns() {
    const std::string columns = emitter_->parameters.size("columns", kernel_->columns);
    const Coordinates variables = point(top_, top_, top_, false).variables;
    out().line("uint next = ",
               indexing().text(Substitution(kernel_->indices, pool(), variables)(kernel_->first_column)),
               ";");
    out().line("uint stop = min(next + ", emitter_->parameters.size("span", kernel_->span), ", ", columns,
               ");");
  }

  // Calls `body` for `depth` columns at a time, in `copies` for each turn, at least once and until `end`.
  void loop(int depth, int copies, const std::string& end, absl::FunctionRef<void(Index)> body) {
    out().line("uint turn", depth, " = next / ", depth, "u;");
    out().open("do");
    if (copies > 1) emitter_->open_unrolled_loop("copy", copies);
    out().line("uint j = turn", depth, "++;");
    body(indexing().variable("j", loose(ceil_div(kernel_->columns, depth)), depth, Spread::Uniform));
    if (copies > 1) out().close();
    out().close(cat(" while (turn", depth, " * ", depth, "u < ", end, ");"));
  }

  // Past the result's last row, an invocation computes that one again.
  std::vector<Index> clamped_rows() {
    const std::string last = emitter_->parameters.size("last_row", kernel_->rows - 1);
    std::vector<Index> rows;
    for (int row = 0; row < schedule_.tile_rows; ++row) {
      const std::string name = out().let("uint", "row", cat("min(first_row + ", row, "u, ", last, ")"));
      rows.push_back(indexing().variable(name, loose(kernel_->rows), 1, Spread::Uniform));
    }
    return rows;
  }

  void add_product(int row, const Lanes& left, const Lanes& right) {
    const std::string sum = cat("sum", row);
    if (info(dtype_).kind == kFloat) {
      out().line(sum, " = fma(", widen(left).text, ", ", widen(right).text, ", ", sum, ");");
    } else {
      out().line(sum, " += ", left.text, " * ", right.text, ";");
    }
  }

  // For CPU drivers: the lanes of a subgroup lie along a row, so they all load the same first operand.
  void multiply_directly() {
    const std::vector<Index> rows = clamped_rows();
    // Long turns, and then single columns. A loop that is skipped may still load, so it stays in range.
    const auto loop_if_any = [&](int depth, int copies, const std::string& end) {
      out().open("if (next < ", end, ")");
      out().line("next = min(next, ",
                 emitter_->parameters.size("last_turn", kernel_->columns - (depth * copies), depth), ");");
      loop(depth, copies, end, [&](Index first) { multiply_columns(rows, first, depth); });
      out().close();
    };
    if (schedule_.unroll > 1) {
      out().line("uint whole = stop - stop % ", schedule_.unroll, "u;");
      const int depth = schedule_.large ? schedule_.unroll : kLanes;
      indexing().literal_reach = depth;
      loop_if_any(depth, schedule_.unroll / depth, "whole");
      indexing().literal_reach = kLanes;
      out().line("next = whole;");
    }
    loop_if_any(1, 1, "stop");
  }

  void multiply_columns(const std::vector<Index>& rows, Index first, int count) {
    for (int step = 0; step < count; ++step) {
      const Index column = pool().affine(first, 1, step);
      Points points;
      for (int lane = 0; lane < kLanes; ++lane) points[lane] = point(top_, column, across_[lane], ragged_);
      const Lanes right = VectorBody(*emitter_, points).value(operand(1));
      for (int row = 0; row < schedule_.tile_rows; ++row) {
        points.fill(point(rows[row], column, left_, false));
        add_product(row, VectorBody(*emitter_, points).value(operand(0)), right);
      }
    }
  }

  // For GPUs: the group loads a tile of each operand into shared memory, with zeros past the last column.
  void multiply_staged(Index first) {
    stage(0, first);
    stage(1, first);
    out().line("barrier();");
    if (cooperative_) {
      cooperative_->multiply();
    } else {
      multiply_tiles();
    }
    out().line("barrier();");
  }

  // The invocation's first row in the group's tile.
  [[nodiscard]] std::string own_row() const {
    return cat("gl_LocalInvocationIndex / ", lanes_, "u * ", schedule_.tile_rows, "u");
  }

  void multiply_tiles() {
    out().line("uint k = 0u;");
    out().open("do");
    const auto element = [&](int side, const std::string& at, int offset) {
      return cat("tile", side, "[k][", at, " + ", offset, "u]");
    };
    std::string parts;
    for (int lane = 0; lane < kLanes; ++lane)
      append(parts, lane == 0 ? "" : ", ", element(1, "lane * 4u", lane));
    const Lanes right = name(out(), {cat(glsl_type(dtype_, true), "(", parts, ")"), dtype_, true});
    for (int row = 0; row < schedule_.tile_rows; ++row)
      add_product(row, {element(0, own_row(), row), dtype_, false}, right);
    out().close(cat(" while (++k < ", schedule_.tile_depth, "u);"));
  }

  // Neighbouring invocations load neighbouring vectors, along whichever side the operand is contiguous.
  void stage(int side, Index first) {
    const int depth = schedule_.tile_depth;
    const int length = side == 0 ? tile_height_ : tile_width_;
    const bool deep = schedule_.deep[side];
    const int in_line = (deep ? depth : length) / kLanes;
    if (!cooperative_)
      out().declare(
          cat("shared ", glsl_type(dtype_, false), " tile", side, "[", depth, "][", length + kPadding, "];"));
    emitter_->open_unrolled_loop("copy", depth * length / kLanes / schedule_.group_size);
    out().line("uint vector = copy * ", schedule_.group_size, "u + gl_LocalInvocationIndex;");
    out().line("uint line = vector / ", in_line, "u;");
    out().line("uint along = vector % ", in_line, "u;");
    const Index line = indexing().variable("line", deep ? length : depth, 1, Spread::Other);
    const Index along = indexing().variable("along", in_line, kLanes, Spread::Other);

    Points points;
    for (int lane = 0; lane < kLanes; ++lane) {
      const Index element = pool().affine(along, 1, lane);
      const Index outer = deep ? line : element;
      const Index column = pool().add(first, deep ? element : line);
      points[lane] = side == 0 ? point(pool().add(top_, outer), column, left_, true)
                               : point(top_, column, pool().add(left_, outer), true);
    }
    VectorBody body(*emitter_, points);
    const Lanes inside = body.below(kernel_->column, kernel_->columns);
    const Lanes values =
        apply(out(), Op::Where, dtype_, {inside, body.value(operand(side)), identity(Op::Sum, dtype_)});
    if (cooperative_) cooperative_->stage(side, values);
    for (int lane = 0; lane < kLanes && !cooperative_; ++lane) {
      const std::string element = cat("[along * 4u + ", lane, "u]");
      out().line("tile", side, deep ? element + "[line]" : "[line]" + element, " = ",
                 lane_of(values, lane).text, ";");
    }
    out().close();
  }

  // One copy of the epilogue serves every row: the sums move up through the first variable.
  void emit_epilogue() {
    const std::string rows = emitter_->parameters.size("rows", kernel_->rows);
    if (staged()) out().line("if (first_row >= ", rows, ") return;");
    out().line("uint row = first_row;");
    out().open("do");
    const Index row =
        indexing().variable("row", loose(kernel_->rows), 1, staged() ? Spread::Other : Spread::Uniform);
    Points points;
    for (int lane = 0; lane < kLanes; ++lane)
      points[lane] = point(row, pool().constant(0), across_[lane], ragged_);
    VectorBody body(*emitter_, points);
    out().line(variable_type(dtype_, true), " product = sum0;");
    body.define(product_, {"product", dtype_, true});
    std::optional<Lanes> valid;
    if (ragged_) valid = body.below(kernel_->across, kernel_->shape[2]);
    for (const Store& store : kernel_->stores) body.prepare(store);
    for (const Store& store : kernel_->stores) body.store(store, valid);
    for (int next = 1; next < schedule_.tile_rows; ++next) out().line("sum", next - 1, " = sum", next, ";");
    out().close(cat(" while (++row < min(first_row + ", schedule_.tile_rows, "u, ", rows, "));"));
  }

  Emitter* emitter_;
  const Kernel* kernel_;
  Schedule schedule_;
  int product_;  // the instruction
  DType dtype_;
  int lanes_;  // invocations side by side
  int tile_height_;
  int tile_width_;

  std::optional<CooperativeProduct> cooperative_;
  Index batch_{};
  Index top_{};  // of the group's tile
  Index left_{};
  std::array<Index, kLanes> across_{};  // where the elements of this invocation's vectors lie in their rows
  bool ragged_ = false;                 // they may lie past the end
};

}  // namespace

void emit_contract(Emitter& emitter) { ContractSkeleton(emitter).emit(); }

}  // namespace vkfuse::detail
