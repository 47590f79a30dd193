layout(local_size_x = 256) in;
const int X = 0, OUT = 1;

void main() {
  [[unroll]] for (uint j = 0u; j < 64u; j += 32u) {
    uint i = SUBGROUP * 64u + j;
    vec4 x = load4(X, i);
    vec4 inner = x * fma(x * x, vec4(0.7978845608 * 0.044715), vec4(0.7978845608));
    store4(OUT, i, 0.5 * x * (1.0 + EACH(vf_tanh_f32, inner)));
  }
}
