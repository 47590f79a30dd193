// asinh a = ln(1 + a + a^2 / (1 + sqrt(1 + a^2))), and ln 2a where the square could overflow.
double vf_asinh_f64(double x) {
  double a = vf_abs_f64(x);
  bool large = !vf_below_f64(x, vf_power_of_two_f64(60));
  precise double square = a * a;
  precise double radicand = 1.0 + square;
  precise double divisor = 1.0 + vf_sqrt_f64(radicand);
  precise double sum = a + vf_quotient_f64(square, divisor);
  return vf_odd_function_f64(x, mix(vf_log_one_plus_f64(mix(sum, a, large), int(large)), a, vf_isinf_f64(x)));
}
