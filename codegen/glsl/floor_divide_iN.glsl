// Works on magnitudes: drivers disagree on negative operands, and the most negative integer over -1 must wrap.
intN vf_floor_divide_iN(intN x, intN y) {
  uintN a = uintN(mix(x, -x, x < 0));
  uintN b = uintN(mix(y, -y, y < 0));
  bool negative = (x ^ y) < 0;
  intN quotient = intN(vf_floor_divide_uN(mix(a, a + b - 1u, negative), b));
  return mix(quotient, -quotient, negative);
}
