double vf_exp_f64(double x) {
  int k;
  dvec2 parts = vf_exp_split_f64(vf_copysign_f64(vf_cap_f64(x, 1000.0), x), k);
  precise double reduced = 1.0 + (parts.x + parts.y);
  return mix(vf_scale_f64(reduced, k), x, vf_isnan_f64(x));
}
