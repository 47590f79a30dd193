floatN vf_cosh_fN(floatN x) {
  int excess;
  precise floatN e = vf_exp_less_one_fN(vf_cap_fN(x, 1000.0), excess) + 1.0;
  precise floatN twice = e + vf_quotient_fN(1.0, e);
  return mix(vf_scale_fN(twice, excess - 1), x, vf_isnan_fN(x));
}
