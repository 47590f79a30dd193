// 2 sinh a = m + m / (m + 1), with m = e^a - 1: nothing cancels.
float vf_sinh_f32(float x) {
  int excess;
  float m = vf_exp_less_one_f32(vf_cap_f32(x, 1000.0), excess);
  precise float e = m + 1.0;
  precise float twice = m + vf_quotient_f32(m, e);
  return vf_odd_function_f32(x, vf_scale_f32(twice, excess - 1));
}
