float vf_expm1_f32(float x) {
  int excess;
  float size = vf_cap_f32(x, mix(float(1000), float(40), vf_signbit_f32(x)));
  float m = vf_exp_less_one_f32(vf_copysign_f32(size, x), excess);
  float result = vf_copysign_f32(vf_scale_f32(vf_abs_f32(m), excess), x);
  return mix(result, x, vf_flushes_f32(x) || vf_isnan_f32(x));
}
