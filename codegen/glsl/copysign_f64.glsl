double vf_copysign_f64(double x, double sign_source) {
  return int64BitsToDouble(vf_magnitude_f64(x) | (doubleBitsToInt64(sign_source) & ~0x7fffffffffffffffl));
}
