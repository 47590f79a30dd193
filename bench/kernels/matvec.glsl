// A subgroup to a row. Sharing the vector's loads between rows gains nothing: it stays in the cache.
layout(local_size_x = 8) in;
const int A = 0, X = 1, OUT = 2;

void main() {
  uint row = gl_WorkGroupID.x * 4096u;
  vec4 sum = vec4(0.0);
  uint k = 0u;
  // Always true. Without a branch around the loop, LLVM does not fold these loads into vectors.
  if (gl_WorkGroupID.y == 0u) do {
    [[unroll]] for (uint j = 0u; j < 256u; j += 32u) {
      sum = fma(load4_strided(A, row + k + j), load4_strided(X, k + j), sum);
    }
  } while ((k += 256u) < 4096u);
  float result = total(sum);
  if (LANE == 0u) Floats(addresses[OUT]).at[gl_WorkGroupID.x] = result;
}
