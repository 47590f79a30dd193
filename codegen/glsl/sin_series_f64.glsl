// (sin r - r) / r^3 in z = r^2, for |r| <= 0.79: a relative error in the sine of 2^-57.
double vf_sin_series_f64(double z) {
  precise double p = fma(fma(1.589403220899247e-10lf, z, -2.505070996313985e-8lf), z, 2.7557313379669802e-6lf);
  p = fma(fma(fma(p, z, -0.0001984126982888632lf), z, 0.008333333333321218lf), z, -0.16666666666666627lf);
  return p;
}
