// Precedes the kernels that multiply matrices. A subgroup holds ROWS rows of 32 results. It loads the second
// operand as vectors and the first as scalars, which all its lanes share.
layout(local_size_x = 8) in;
const int A = 0, B = 1;
const uint ROWS = 16u, STEPS = 8u;

void multiply(uint row, uint column, uint depth, uint width, out vec4 sums[ROWS]) {
  [[unroll]] for (uint i = 0u; i < ROWS; ++i) sums[i] = vec4(0.0);
  uint k = 0u;
  // Always true. Without a branch around the loop, LLVM does not fold these loads into vectors.
  if (gl_WorkGroupID.y == 0u) do {
    [[unroll]] for (uint j = 0u; j < STEPS; ++j) {
      vec4 b = load4_strided(B, (k + j) * width + column);
      [[unroll]] for (uint i = 0u; i < ROWS; ++i) {
        sums[i] = fma(vec4(Floats(address(A, row * depth + k)).at[i * depth + j]), b, sums[i]);
      }
    }
  } while ((k += STEPS) < depth);
}
