// As signed integers, floats run -0 ... -inf, NaN, +0 ... +inf, NaN. So the higher one wins, unless it is a
// positive number.
floatN vf_minimum_fN(floatN x, floatN y) {
  intN low = min(floatNBitsToInt(x), floatNBitsToInt(y));
  intN high = max(floatNBitsToInt(x), floatNBitsToInt(y));
  return intBitsToFloatN(mix(low, high, uintN(high) > uintN(INFINITY_BITS)));
}
