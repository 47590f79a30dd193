// 2 atanh a = ln(1 + 2a / (1 - a)).
double vf_atanh_f64(double x) {
  double a = vf_abs_f64(x);
  precise double divisor = 0.5 - 0.5 * a;
  precise double inside = 0.5 * vf_log_one_plus_f64(vf_quotient_f64(a, divisor), 0);
  double outside = mix(vf_nan_f64(), vf_infinity_f64(), vf_magnitude_f64(x) == doubleBitsToInt64(double(1)));
  return vf_odd_function_f64(x, mix(outside, inside, vf_below_f64(x, 1.0)));
}
