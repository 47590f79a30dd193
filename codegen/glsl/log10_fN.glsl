// Only small terms are rounded before the last addition, so a power of ten gives a whole number.
floatN vf_log10_fN(floatN x) {
  vec2N parts = vf_log_split_fN(x);
  floatN f = parts.y;
  // 1 / ln 10 is 0.5 less a little. log10 2 comes in two parts, the first with an exact product.
  precise floatN series = vf_log_series_fN(f) * floatN(0.43429448190325182765lf);
  precise floatN tail = fma(series, f, floatN(-0.06570551809674817235lf));
  tail = fma(tail, f, parts.x * floatN(4.6050389811952137389e-6lf));
  precise floatN result = parts.x * 0.301025390625 + (0.5 * f + tail);
  return vf_log_limits_fN(x, result);
}
