layout(local_size_x = 256) in;
const int A = 0, B = 1, OUT = 2;

void main() {
  [[unroll]] for (uint j = 0u; j < 128u; j += 32u) {
    uint i = SUBGROUP * 128u + j;
    store4(OUT, i, load4(A, i) + load4(B, i));
  }
}
