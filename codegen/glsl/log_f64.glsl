double vf_log_f64(double x) {
  dvec2 parts = vf_log_split_f64(x);
  return vf_log_limits_f64(x, vf_log_join_f64(parts.x, parts.y));
}
