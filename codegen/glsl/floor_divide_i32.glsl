// Works on magnitudes: drivers disagree on negative operands, and the most negative integer over -1 must wrap.
int vf_floor_divide_i32(int x, int y) {
  uint a = uint(mix(x, -x, x < 0));
  uint b = uint(mix(y, -y, y < 0));
  bool negative = (x ^ y) < 0;
  int quotient = int(vf_floor_divide_u32(mix(a, a + b - 1u, negative), b));
  return mix(quotient, -quotient, negative);
}
