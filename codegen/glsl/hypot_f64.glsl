double vf_hypot_f64(double x, double y) {
  // Scaled so that the greater is near 1, the squares cannot overflow, and underflow only where it does not matter.
  double greater = int64BitsToDouble(max(vf_magnitude_f64(x), vf_magnitude_f64(y)));
  int e = min(vf_exponent_f64(greater) - 1023, 1023 - 1);
  precise double a = x * vf_power_of_two_f64(-e);
  precise double b = y * vf_power_of_two_f64(-e);
  precise double sum = a * a + b * b;
  double result = mix(vf_scale_f64(vf_sqrt_f64(sum), e), greater, vf_flushes_f64(greater) || vf_isnan_f64(greater));
  return mix(result, vf_infinity_f64(), vf_isinf_f64(x) || vf_isinf_f64(y));
}
