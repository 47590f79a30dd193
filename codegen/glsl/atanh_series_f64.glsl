// (3 atanh s - 3 s - s^3) / s^5 in z = s^2, for |s| <= 0.172: a relative error in atanh s of 2^-66.
double vf_atanh_series_f64(double z) {
  precise double p = fma(fma(0.1980626713267458lf, z, 0.1988398718187323lf), z, 0.23080187893315462lf);
  p = fma(fma(fma(p, z, 0.27272675454747lf), z, 0.3333333379203955lf), z, 0.4285714285508342lf);
  p = fma(p, z, 0.6000000000000352lf);
  return p;
}
