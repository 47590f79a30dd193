// A subgroup to a row, which it loads once and holds.
layout(local_size_x = 8) in;
const int X = 0, WEIGHT = 1, BIAS = 2, OUT = 3;

void main() {
  uint row = gl_WorkGroupID.x * 1024u;
  vec4 x[32];
  vec4 sum = vec4(0.0);
  [[unroll]] for (uint j = 0u; j < 32u; ++j) {
    x[j] = load4(X, row + 32u * j);
    sum += x[j];
  }
  float mean = total(sum) / 1024.0;

  vec4 squares = vec4(0.0);
  [[unroll]] for (uint j = 0u; j < 32u; ++j) {
    x[j] -= mean;
    squares = fma(x[j], x[j], squares);
  }
  float scale = 1.0 / sqrt(total(squares) / 1024.0 + 1e-5);

  [[unroll]] for (uint j = 0u; j < 32u; ++j) {
    store4(OUT, row + 32u * j, fma(x[j] * scale, load4(WEIGHT, 32u * j), load4(BIAS, 32u * j)));
  }
}
