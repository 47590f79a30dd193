// As unsigned integers, floats run +0 ... +inf, NaN, -0 ... -inf, NaN. So the higher one wins, unless it is a
// negative number.
double vf_maximum_f64(double x, double y) {
  int64_t low = int64_t(min(uint64_t(doubleBitsToInt64(x)), uint64_t(doubleBitsToInt64(y))));
  int64_t high = int64_t(max(uint64_t(doubleBitsToInt64(x)), uint64_t(doubleBitsToInt64(y))));
  return int64BitsToDouble(mix(low, high, high > (~0x7fffffffffffffffl | 0x7ff0000000000000l)));
}
