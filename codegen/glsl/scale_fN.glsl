// x * 2^n for a positive normal x: infinity on overflow, and 0 in place of a denormal.
floatN vf_scale_fN(floatN x, int n) {
  int exponent = int(uintN(floatNBitsToInt(x)) >> FRACTION) + n;
  floatN scaled = intBitsToFloatN(floatNBitsToInt(x) + (intN(n) << FRACTION));
  return mix(mix(scaled, floatN(0), exponent < 1), vf_infinity_fN(), exponent > 2 * BIAS);
}
