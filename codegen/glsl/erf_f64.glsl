// erf a = 1 - e^-u, where u = -ln(1 - erf a) is smooth enough for one polynomial. From the cap on, erf a rounds to 1.
double vf_erf_f64(double x) {
  double a = vf_cap_f64(x, 64 == 32 ? 4.0 : 6.0);
  precise double u = (1.0 + vf_erf_series_f64(a)) * a;
  int excess;
  return mix(vf_copysign_f64(vf_exp_less_one_f64(-u, excess), x), x, vf_isnan_f64(x));
}
