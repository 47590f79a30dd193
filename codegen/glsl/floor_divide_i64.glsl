// Works on magnitudes: drivers disagree on negative operands, and the most negative integer over -1 must wrap.
int64_t vf_floor_divide_i64(int64_t x, int64_t y) {
  uint64_t a = uint64_t(mix(x, -x, x < 0));
  uint64_t b = uint64_t(mix(y, -y, y < 0));
  bool negative = (x ^ y) < 0;
  int64_t quotient = int64_t(vf_floor_divide_u64(mix(a, a + b - 1u, negative), b));
  return mix(quotient, -quotient, negative);
}
