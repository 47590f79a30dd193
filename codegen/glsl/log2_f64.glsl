double vf_log2_f64(double x) {
  dvec2 parts = vf_log_split_f64(x);
  double f = parts.y;
  // 1 / ln 2 is 1.5 less a little, and only that little is rounded.
  precise double tail = fma(vf_log_series_f64(f) * double(1.4426950408889634074lf), f, double(-0.05730495911103659264lf));
  precise double result = parts.x + (f + fma(tail, f, 0.5 * f));
  return vf_log_limits_f64(x, result);
}
