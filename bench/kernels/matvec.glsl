// A subgroup to four rows, which share its loads of the vector.
layout(local_size_x = 8) in;
const int A = 0, X = 1, OUT = 2;
const uint ROWS = 4u;

void main() {
  uint row = gl_WorkGroupID.x * ROWS;
  vec4 sums[ROWS];
  [[unroll]] for (uint i = 0u; i < ROWS; ++i) sums[i] = vec4(0.0);
  uint k = 0u;
  do {
    [[unroll]] for (uint j = 0u; j < 256u; j += 32u) {
      vec4 x = load4_strided(X, k + j);
      [[unroll]] for (uint i = 0u; i < ROWS; ++i) sums[i] = fma(load4_strided(A, (row + i) * 4096u + k + j), x, sums[i]);
    }
  } while ((k += 256u) < 4096u);
  [[unroll]] for (uint i = 0u; i < ROWS; ++i) {
    float result = total(sums[i]);
    if (LANE == 0u) Floats(addresses[OUT]).at[row + i] = result;
  }
}
