// (cos r - 1 + r^2 / 2) / r^4 in z = r^2, for |r| <= 0.79: a relative error in the cosine of 2^-32.
float vf_cos_series_f32(float z) {
  precise float p = fma(fma(2.44311996e-5, z, -0.00138873036), z, 0.0416666456);
  return p;
}
