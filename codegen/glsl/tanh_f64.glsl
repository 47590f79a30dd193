// tanh a = m / (m + 2), with m = e^2a - 1. From 20 on, 1 is the nearest double.
double vf_tanh_f64(double x) {
  int excess;
  precise double twice = 2.0 * vf_cap_f64(x, 20.0);
  double m = vf_exp_less_one_f64(twice, excess);
  precise double divisor = m + 2.0;
  return vf_odd_function_f64(x, vf_quotient_f64(m, divisor));
}
