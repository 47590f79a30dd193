// (cos r - 1 + r^2 / 2) / r^4 in z = r^2, for |r| <= 0.79: a relative error in the cosine of 2^-63.
double vf_cos_series_f64(double z) {
  precise double p = fma(fma(-1.1357269879893177e-11lf, z, 2.0875676942843124e-9lf), z, -2.7557314008063466e-7lf);
  p = fma(fma(fma(p, z, 2.4801587288276823e-5lf), z, -0.0013888888888872169lf), z, 0.04166666666666659lf);
  return p;
}
