// Completes a logarithm of x, given a value that is right where x is a positive normal number.
double vf_log_limits_f64(double x, double value) {
  double result = mix(mix(value, vf_nan_f64(), vf_signbit_f64(x)), x, doubleBitsToInt64(x) >= 0x7ff0000000000000l);
  return mix(result, int64BitsToDouble(~0x7fffffffffffffffl | 0x7ff0000000000000l), vf_flushes_f64(x));
}
