double vf_cosh_f64(double x) {
  int excess;
  precise double e = vf_exp_less_one_f64(vf_cap_f64(x, 1000.0), excess) + 1.0;
  precise double twice = e + vf_quotient_f64(1.0, e);
  return mix(vf_scale_f64(twice, excess - 1), x, vf_isnan_f64(x));
}
