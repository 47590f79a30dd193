// A subgroup to a row, which it loads once and holds.
layout(local_size_x = 8) in;
const int X = 0, OUT = 1;

void main() {
  uint row = gl_WorkGroupID.x * 1024u;
  vec4 x[32];
  [[unroll]] for (uint j = 0u; j < 32u; ++j) x[j] = load4(X, row + 32u * j);

  vec4 most = x[0];
  [[unroll]] for (uint j = 1u; j < 32u; ++j) {
    [[unroll]] for (uint c = 0u; c < 4u; ++c) most[c] = vf_maximum_f32(most[c], x[j][c]);
  }
  float peak = vf_maximum_f32(vf_maximum_f32(most.x, most.y), vf_maximum_f32(most.z, most.w));
  [[unroll]] for (uint step = 4u; step > 0u; step /= 2u) peak = vf_maximum_f32(peak, subgroupShuffleXor(peak, step));

  vec4 sum = vec4(0.0);
  [[unroll]] for (uint j = 0u; j < 32u; ++j) {
    vec4 shifted = x[j] - peak;
    x[j] = EACH(vf_exp_f32, shifted);
    sum += x[j];
  }
  float scale = 1.0 / total(sum);
  [[unroll]] for (uint j = 0u; j < 32u; ++j) store4(OUT, row + 32u * j, x[j] * scale);
}
