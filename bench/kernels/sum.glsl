// Sums each run of 2048 elements, so two passes finish 2^22. A real loop would halve the speed, and runs this short
// need no compensation.
layout(local_size_x = 8) in;
const int X = 0, OUT = 1;

void main() {
  vec4 sum = vec4(0.0);
  [[unroll]] for (uint j = 0u; j < 2048u; j += 64u) {
    uint i = gl_WorkGroupID.x * 2048u + j;
    sum += load4_strided(X, i) + load4_strided(X, i + 32u);
  }
  float result = total(sum);
  if (LANE == 0u) Floats(addresses[OUT]).at[gl_WorkGroupID.x] = result;
}
