// -x if `wanted`, with the sign of a zero changed too.
double vf_negate_f64(double x, bool wanted) {
  return int64BitsToDouble(doubleBitsToInt64(x) ^ mix(int64_t(0), ~0x7fffffffffffffffl, wanted));
}
