double vf_divide_f64(double x, double y) {
#ifdef VF_IEEE_DIVIDE_SQRT
  precise double quotient = x / y;
  return quotient;
#else
  // The operator is undefined for a divisor outside 2^-126 to 2^126, so divide the significands.
  const int64_t one = int64_t(1023) << 52;
  double quotient = vf_quotient_f64(int64BitsToDouble(vf_significand_f64(x) | one), int64BitsToDouble(vf_significand_f64(y) | one));
  double result = vf_scale_f64(quotient, vf_exponent_f64(x) - vf_exponent_f64(y));

  bool zero = vf_flushes_f64(x) || vf_isinf_f64(y);
  bool infinite = vf_isinf_f64(x) || vf_flushes_f64(y);
  result = mix(mix(result, double(0), zero), vf_infinity_f64(), infinite);
  result = mix(result, vf_nan_f64(), (zero && infinite) || vf_isnan_f64(x) || vf_isnan_f64(y));
  return vf_copysign_f64(result, int64BitsToDouble(doubleBitsToInt64(x) ^ doubleBitsToInt64(y)));
#endif
}
