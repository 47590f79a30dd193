// As signed integers, floats run -0 ... -inf, NaN, +0 ... +inf, NaN. So the higher one wins, unless it is a
// positive number.
double vf_minimum_f64(double x, double y) {
  int64_t low = min(doubleBitsToInt64(x), doubleBitsToInt64(y));
  int64_t high = max(doubleBitsToInt64(x), doubleBitsToInt64(y));
  return int64BitsToDouble(mix(low, high, uint64_t(high) > uint64_t(0x7ff0000000000000l)));
}
