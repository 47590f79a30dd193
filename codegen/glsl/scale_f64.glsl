// x * 2^n for a positive normal x: infinity on overflow, and 0 in place of a denormal.
double vf_scale_f64(double x, int n) {
  int exponent = int(uint64_t(doubleBitsToInt64(x)) >> 52) + n;
  double scaled = int64BitsToDouble(doubleBitsToInt64(x) + (int64_t(n) << 52));
  return mix(mix(scaled, double(0), exponent < 1), vf_infinity_f64(), exponent > 2 * 1023);
}
