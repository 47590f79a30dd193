// As unsigned integers, floats run +0 ... +inf, NaN, -0 ... -inf, NaN. So the higher one wins, unless it is a
// negative number.
float vf_maximum_f32(float x, float y) {
  uint low = min(floatBitsToUint(x), floatBitsToUint(y));
  uint high = max(floatBitsToUint(x), floatBitsToUint(y));
  return uintBitsToFloat(mix(low, high, int(high) > int(0xff800000u)));
}
