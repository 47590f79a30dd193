// As unsigned integers, floats run +0 ... +inf, NaN, -0 ... -inf, NaN. So the higher one wins, unless it is a
// negative number.
floatN vf_maximum_fN(floatN x, floatN y) {
  intN low = intN(min(uintN(floatNBitsToInt(x)), uintN(floatNBitsToInt(y))));
  intN high = intN(max(uintN(floatNBitsToInt(x)), uintN(floatNBitsToInt(y))));
  return intBitsToFloatN(mix(low, high, high > (~INT_MAX | INFINITY_BITS)));
}
