float vf_log1p_f32(float x) {
  precise float sum = 1.0 + x;
  float result = vf_log_limits_f32(mix(x, sum, vf_isfinite_f32(x)), vf_log_one_plus_f32(x, 0));
  return mix(result, x, vf_flushes_f32(x));
}
