// As unsigned integers, floats run +0 ... +inf, NaN, -0 ... -inf, NaN. So the higher one wins, unless it is a
// negative number.
float vf_maximum_f32(float x, float y) {
  int low = int(min(uint(floatBitsToInt(x)), uint(floatBitsToInt(y))));
  int high = int(max(uint(floatBitsToInt(x)), uint(floatBitsToInt(y))));
  return intBitsToFloat(mix(low, high, high > (~0x7fffffff | 0x7f800000)));
}
