// A subgroup walks down 128 columns twice. Summing 64 rows at a time keeps the rounding error small.
layout(local_size_x = 8) in;
const int X = 0, MEAN = 1, VARIANCE = 2;
const uint ROWS = 4096u, COLUMNS = 1024u;

// The mean of each column, or of its squared distance from `center`.
mat4 column_means(bool squared, mat4 center) {
  mat4 sum = mat4(0.0);
  uint row = 0u;
  [[dont_unroll]] do {
    mat4 block = mat4(0.0);
    [[dont_unroll]] do {
      [[unroll]] for (uint k = 0u; k < 16u; ++k) {
        vec4 x = load4_strided(X, (row + k / 4u) * COLUMNS + gl_WorkGroupID.x * 128u + k % 4u * 32u);
        vec4 d = x - center[k % 4u];
        block[k % 4u] += squared ? d * d : x;
      }
      row += 4u;
    } while (row % 64u != 0u);
    sum += block;
  } while (row < ROWS);
  return sum / float(ROWS);
}

void main() {
  mat4 mean = column_means(false, mat4(0.0));
  mat4 variance = column_means(true, mean);
  [[unroll]] for (uint k = 0u; k < 4u; ++k) {
    store4_strided(MEAN, gl_WorkGroupID.x * 128u + k * 32u, mean[k]);
    store4_strided(VARIANCE, gl_WorkGroupID.x * 128u + k * 32u, variance[k]);
  }
}
