// (asin s - s) / s^3 in z = s^2, for |s| <= 0.5: a relative error in asin s of 2^-27.
float vf_asin_series_f32(float z) {
  precise float p = fma(fma(fma(0.0421556383, z, 0.0241862629), z, 0.0454688855), z, 0.074953109);
  p = fma(p, z, 0.166667521);
  return p;
}
