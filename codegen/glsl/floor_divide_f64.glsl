// Python's //. The floor of x / y is wrong where that has been rounded to a whole number (1 // 0.1 is 9), so the
// remainder of the significands, which is exact as an integer, says on which side the true quotient lies.
double vf_floor_divide_f64(double x, double y) {
  bool negative = vf_signbit_f64(x) != vf_signbit_f64(y);
  double quotient = vf_divide_f64(vf_abs_f64(x), vf_abs_f64(y));
  // Past this, floats are too far apart to correct.
  bool small = vf_magnitude_f64(quotient) <= doubleBitsToInt64(vf_power_of_two_f64(52 + 1));
  int64_t whole = int64_t(mix(double(0), quotient, small));
  int shift = clamp(vf_exponent_f64(x) - vf_exponent_f64(y), 0, 64 - 1);
  int64_t excess = (vf_significand_f64(x) << shift) - whole * vf_significand_f64(y);
  whole += mix(-int64_t(excess < 0), int64_t(excess > 0), negative);
  whole = mix(whole, int64_t(negative && vf_magnitude_f64(x) != 0), vf_magnitude_f64(x) < vf_magnitude_f64(y));

  double result = mix(mix(quotient, double(whole), small), vf_infinity_f64(), vf_flushes_f64(y));
  bool undefined = mix(vf_isinf_f64(x), vf_flushes_f64(x), vf_flushes_f64(y));
  result = mix(result, vf_nan_f64(), undefined || vf_isnan_f64(x) || vf_isnan_f64(y));
  return vf_negate_f64(result, negative);
}
