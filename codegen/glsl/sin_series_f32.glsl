// (sin r - r) / r^3 in z = r^2, for |r| <= 0.79: a relative error in the sine of 2^-27.
float vf_sin_series_f32(float z) {
  precise float p = fma(fma(-0.000195094166, z, 0.00833211374), z, -0.166666538);
  return p;
}
