float vf_log2_f32(float x) {
  vec2 parts = vf_log_split_f32(x);
  float f = parts.y;
  // 1 / ln 2 is 1.5 less a little, and only that little is rounded.
  precise float tail = fma(vf_log_series_f32(f) * float(1.4426950408889634074lf), f, float(-0.05730495911103659264lf));
  precise float result = parts.x + (f + fma(tail, f, 0.5 * f));
  return vf_log_limits_f32(x, result);
}
