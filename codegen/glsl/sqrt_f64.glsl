double vf_sqrt_f64(double x) {
#ifdef VF_IEEE_DIVIDE_SQRT
  return sqrt(x);
#else
  // x = m * 4^e, with m in [1, 4).
  int64_t bits = doubleBitsToInt64(x);
  int64_t e = (bits - (int64_t(1023) << 52)) >> (52 + 1);
  double root = vf_root_f64(int64BitsToDouble(bits - (e << (52 + 1))));
  double result = int64BitsToDouble(doubleBitsToInt64(root) + (e << 52));

  result = mix(result, vf_nan_f64(), vf_signbit_f64(x));
  result = mix(result, x, bits >= 0x7ff0000000000000l);
  return mix(result, vf_copysign_f64(0.0, x), vf_flushes_f64(x));
#endif
}
