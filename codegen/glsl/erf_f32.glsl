// erf a = 1 - e^-u, where u = -ln(1 - erf a) is smooth enough for one polynomial. From the cap on, erf a rounds to 1.
float vf_erf_f32(float x) {
  float a = vf_cap_f32(x, 32 == 32 ? 4.0 : 6.0);
  precise float u = (1.0 + vf_erf_series_f32(a)) * a;
  int excess;
  return mix(vf_copysign_f32(vf_exp_less_one_f32(-u, excess), x), x, vf_isnan_f32(x));
}
