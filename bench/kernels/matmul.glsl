#include "product"
const int OUT = 2;

void main() {
  uint row = gl_WorkGroupID.x % (512u / ROWS) * ROWS, column = gl_WorkGroupID.x / (512u / ROWS) * 32u;
  vec4 sums[ROWS];
  multiply(row, column, 512u, 512u, sums);
  [[unroll]] for (uint i = 0u; i < ROWS; ++i) store4_strided(OUT, (row + i) * 512u + column, sums[i]);
}
