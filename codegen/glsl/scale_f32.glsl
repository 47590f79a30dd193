// x * 2^n for a positive normal x: infinity on overflow, and 0 in place of a denormal.
float vf_scale_f32(float x, int n) {
  int exponent = int(uint(floatBitsToInt(x)) >> 23) + n;
  float scaled = intBitsToFloat(floatBitsToInt(x) + (int(n) << 23));
  return mix(mix(scaled, float(0), exponent < 1), vf_infinity_f32(), exponent > 2 * 127);
}
