#include "product"
const int BIAS = 2, OUT = 3;

void main() {
  uint row = gl_WorkGroupID.x % (128u / ROWS) * ROWS, column = gl_WorkGroupID.x / (128u / ROWS) * 32u;
  vec4 sums[ROWS];
  multiply(row, column, 768u, 3072u, sums);
  vec4 bias = load4_strided(BIAS, column);
  [[unroll]] for (uint i = 0u; i < ROWS; ++i) {
    vec4 x = sums[i] + bias;
    vec4 inner = x * fma(x * x, vec4(0.7978845608 * 0.044715), vec4(0.7978845608));
    store4_strided(OUT, (row + i) * 3072u + column, 0.5 * x * (1.0 + EACH(vf_tanh_f32, inner)));
  }
}
