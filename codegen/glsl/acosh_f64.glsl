// acosh(1 + t) = ln(1 + t + sqrt(t^2 + 2t)), and ln 2t where the square could overflow.
double vf_acosh_f64(double x) {
  bool large = !vf_below_f64(x, vf_power_of_two_f64(60));
  precise double t = x - 1.0;
  precise double radicand = fma(t, t, t + t);
  precise double sum = t + vf_sqrt_f64(radicand);
  double result = mix(x, vf_log_one_plus_f64(mix(sum, t, large), int(large)), vf_isfinite_f64(x));
  return mix(result, vf_nan_f64(), doubleBitsToInt64(x) < doubleBitsToInt64(double(1)));
}
