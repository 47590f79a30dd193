double vf_expm1_f64(double x) {
  int excess;
  double size = vf_cap_f64(x, mix(double(1000), double(40), vf_signbit_f64(x)));
  double m = vf_exp_less_one_f64(vf_copysign_f64(size, x), excess);
  double result = vf_copysign_f64(vf_scale_f64(vf_abs_f64(m), excess), x);
  return mix(result, x, vf_flushes_f64(x) || vf_isnan_f64(x));
}
