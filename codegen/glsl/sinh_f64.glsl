// 2 sinh a = m + m / (m + 1), with m = e^a - 1: nothing cancels.
double vf_sinh_f64(double x) {
  int excess;
  double m = vf_exp_less_one_f64(vf_cap_f64(x, 1000.0), excess);
  precise double e = m + 1.0;
  precise double twice = m + vf_quotient_f64(m, e);
  return vf_odd_function_f64(x, vf_scale_f64(twice, excess - 1));
}
