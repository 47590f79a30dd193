double vf_log1p_f64(double x) {
  precise double sum = 1.0 + x;
  double result = vf_log_limits_f64(mix(x, sum, vf_isfinite_f64(x)), vf_log_one_plus_f64(x, 0));
  return mix(result, x, vf_flushes_f64(x));
}
