layout(local_size_x = 64) in;
const int X = 0, Y = 1, OUT = 2;

void main() {
  uint i = SUBGROUP * 32u;
  vec4 x = load4(X, i);
  vec4 y = load4(Y, i);
  [[dont_unroll]] for (int step = 0; step < 50; ++step) {
    x *= y;
    x = EACH(vf_tanh_f32, x);
  }
  store4(OUT, i, x);
}
