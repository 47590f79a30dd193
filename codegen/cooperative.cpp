#include "codegen/cooperative.hpp"

namespace vkfuse::detail {
namespace {

using Cooperative = DeviceLimits::CooperativeMatrix;

// Spreads a tile's lines over the memory's banks, and keeps them 16-byte aligned.
constexpr int kPaddingWords = 4;

constexpr int length_of(int side) { return side == 0 ? Cooperative::kTileRows : Cooperative::kTileColumns; }

}  // namespace

CooperativeProduct::CooperativeProduct(Emitter& emitter)
    : out_(emitter.out), schedule_(emitter.kernel->schedule), shape_(emitter.limits->cooperative) {
  for (const char* extension :
       {"GL_KHR_cooperative_matrix", "GL_KHR_memory_scope_semantics", "GL_KHR_shader_subgroup_basic",
        "GL_EXT_shader_explicit_arithmetic_types_float16"})
    out_.require(extension);
  for (int side = 0; side < 2; ++side) {
    const int lines = schedule_.deep[side] ? length_of(side) : Cooperative::kTileDepth;
    out_.declare(cat("shared uint tile", side, "[", lines * words_in_line(side), "];"));
  }
  out_.declare(cat("shared float results[", Cooperative::kTileRows * Cooperative::kTileColumns, "];"));
  const std::string type = cat("coopmat<float, gl_ScopeSubgroup, ", shape_.rows, ", ", shape_.columns,
                               ", gl_MatrixUseAccumulator>");
  for (int block = 0; block < shape_.share(); ++block)
    out_.line(type, " block", block, " = ", type, "(0.0);");
}

int CooperativeProduct::words_in_line(int side) const {
  return ((schedule_.deep[side] ? Cooperative::kTileDepth : length_of(side)) / 2) + kPaddingWords;
}

void CooperativeProduct::stage(int side, const Lanes& values) {
  const std::string bits = out_.let("uvec4", "halves", to_bits({widen(values).text, float16, true}));
  const std::string at = cat("tile", side, "[line * ", words_in_line(side), "u + along * 2u");
  out_.line(at, "] = ", bits, ".x | (", bits, ".y << 16u);");
  out_.line(at, " + 1u] = ", bits, ".z | (", bits, ".w << 16u);");
}

// Opens a scope where `first0` and `first1` are the block's first row and column in the tile.
void CooperativeProduct::place_block(int number) {
  const int across = Cooperative::kTileColumns / shape_.columns;
  out_.open("");
  out_.line("uint place = gl_SubgroupID * ", shape_.share(), "u + ", number, "u;");
  out_.line("uint first0 = place / ", across, "u * ", shape_.rows, "u;");
  out_.line("uint first1 = place % ", across, "u * ", shape_.columns, "u;");
}

void CooperativeProduct::load(int side, int first_column) {
  const int words = words_in_line(side);
  const bool deep = schedule_.deep[side];
  const std::string start = deep ? cat("first", side, " * ", words, "u + ", first_column / 2, "u")
                                 : cat("first", side, " / 2u + ", first_column * words, "u");
  out_.line("coopMatLoad(factor", side, ", tile", side, ", ", start, ", ", words,
            "u, gl_CooperativeMatrixLayout", deep == (side == 0) ? "Row" : "Column", "Major);");
}

void CooperativeProduct::multiply() {
  for (int block = 0; block < shape_.share(); ++block) {
    place_block(block);
    out_.line("coopmat<float16_t, gl_ScopeSubgroup, ", shape_.rows, ", ", shape_.depth,
              ", gl_MatrixUseA> factor0;");
    out_.line("coopmat<float16_t, gl_ScopeSubgroup, ", shape_.depth, ", ", shape_.columns,
              ", gl_MatrixUseB> factor1;");
    for (int column = 0; column < Cooperative::kTileDepth; column += shape_.depth) {
      load(0, column);
      load(1, column);
      out_.line("block", block, " = coopMatMulAdd(factor0, factor1, block", block, ");");
    }
    out_.close();
  }
}

void CooperativeProduct::finish(const std::string& row) {
  for (int block = 0; block < shape_.share(); ++block) {
    place_block(block);
    out_.line("coopMatStore(block", block, ", results, first0 * ", Cooperative::kTileColumns, "u + first1, ",
              Cooperative::kTileColumns, "u, gl_CooperativeMatrixLayoutRowMajor);");
    out_.close();
  }
  out_.line("barrier();");
  for (int own = 0; own < schedule_.tile_rows; ++own) {
    const std::string at = out_.let(
        "uint", "at", cat("(", row, " + ", own, "u) * ", Cooperative::kTileColumns, "u + lane * 4u"));
    out_.line("sum", own, " = vec4(results[", at, "], results[", at, " + 1u], results[", at,
              " + 2u], results[", at, " + 3u]);");
  }
}

}  // namespace vkfuse::detail
