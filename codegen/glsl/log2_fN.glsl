floatN vf_log2_fN(floatN x) {
  vec2N parts = vf_log_split_fN(x);
  floatN f = parts.y;
  // 1 / ln 2 is 1.5 less a little, which hides the rounding of the constant.
  precise floatN series = vf_log_series_fN(f) * floatN(1.4426950408889634074lf);
  precise floatN tail = fma(series, f, floatN(-0.05730495911103659264lf));
  precise floatN result = parts.x + (f + fma(tail, f, 0.5 * f));
  return vf_log_limits_fN(x, result);
}
