// Only small terms are rounded before the last addition, so a power of ten gives a whole number.
double vf_log10_f64(double x) {
  dvec2 parts = vf_log_split_f64(x);
  double f = parts.y;
  // 1 / ln 10 is 0.5 less a little. log10 2 comes in two parts, the first with an exact product.
  precise double tail = fma(vf_log_series_f64(f) * double(0.43429448190325182765lf), f, double(-0.06570551809674817235lf));
  tail = fma(tail, f, parts.x * double(4.6050389811952137389e-6lf));
  precise double result = parts.x * 0.301025390625 + (0.5 * f + tail);
  return vf_log_limits_f64(x, result);
}
