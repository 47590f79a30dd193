// Only small terms are rounded before the last addition, so a power of ten gives a whole number.
float vf_log10_f32(float x) {
  vec2 parts = vf_log_split_f32(x);
  float f = parts.y;
  // 1 / ln 10 is 0.5 less a little. log10 2 comes in two parts, the first with an exact product.
  precise float tail = fma(vf_log_series_f32(f) * float(0.43429448190325182765lf), f, float(-0.06570551809674817235lf));
  tail = fma(tail, f, parts.x * float(4.6050389811952137389e-6lf));
  precise float result = parts.x * 0.301025390625 + (0.5 * f + tail);
  return vf_log_limits_f32(x, result);
}
