// erf a = 1 - e^-u, where u = -ln(1 - erf a) is smooth enough for one polynomial. From the cap on, erf a rounds to 1.
floatN vf_erf_fN(floatN x) {
  floatN a = vf_cap_fN(x, WIDTH == 32 ? 4.0 : 6.0);
  precise floatN u = (1.0 + vf_erf_series_fN(a)) * a;
  int excess;
  return mix(vf_copysign_fN(vf_exp_less_one_fN(-u, excess), x), x, vf_isnan_fN(x));
}
