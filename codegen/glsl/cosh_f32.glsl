float vf_cosh_f32(float x) {
  int excess;
  precise float e = vf_exp_less_one_f32(vf_cap_f32(x, 1000.0), excess) + 1.0;
  precise float twice = e + vf_quotient_f32(1.0, e);
  return mix(vf_scale_f32(twice, excess - 1), x, vf_isnan_f32(x));
}
