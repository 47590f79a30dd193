// 2 sinh a = m + m / (m + 1), with m = e^a - 1: nothing cancels.
floatN vf_sinh_fN(floatN x) {
  int excess;
  floatN m = vf_exp_less_one_fN(vf_cap_fN(x, 1000.0), excess);
  precise floatN e = m + 1.0;
  precise floatN twice = m + vf_quotient_fN(m, e);
  return vf_odd_function_fN(x, vf_scale_fN(twice, excess - 1));
}
