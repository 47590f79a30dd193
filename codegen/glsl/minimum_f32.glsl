// As signed integers, floats run -0 ... -inf, NaN, +0 ... +inf, NaN. So the higher one wins, unless it is a
// positive number.
float vf_minimum_f32(float x, float y) {
  int low = min(floatBitsToInt(x), floatBitsToInt(y));
  int high = max(floatBitsToInt(x), floatBitsToInt(y));
  return intBitsToFloat(mix(low, high, uint(high) > uint(0x7f800000)));
}
