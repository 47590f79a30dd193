floatN vf_expm1_fN(floatN x) {
  int excess;
  floatN size = vf_cap_fN(x, mix(floatN(1000), floatN(40), vf_signbit_fN(x)));
  floatN m = vf_exp_less_one_fN(vf_copysign_fN(size, x), excess);
  floatN result = vf_copysign_fN(vf_scale_fN(vf_abs_fN(m), excess), x);
  return mix(result, x, vf_flushes_fN(x) || vf_isnan_fN(x));
}
