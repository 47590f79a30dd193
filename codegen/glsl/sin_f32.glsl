float vf_sin_f32(float x) {
  return mix(vf_nan_f32(), mix(vf_sin_cos_f32(x).x, x, vf_flushes_f32(x)), vf_isfinite_f32(x));
}
