// (asin s - s) / s^3 in z = s^2, for |s| <= 0.5: a relative error in asin s of 2^-55.
double vf_asin_series_f64(double z) {
  precise double p = fma(fma(0.03191006428725641lf, z, -0.016221042919183224lf), z, 0.019526234449873173lf);
  p = fma(fma(fma(p, z, 0.006528706961682618lf), z, 0.012169046450099011lf), z, 0.013885259677274032lf);
  p = fma(fma(fma(p, z, 0.017359702457723173lf), z, 0.02237175818870738lf), z, 0.03038195913213961lf);
  p = fma(fma(fma(p, z, 0.04464285682840905lf), z, 0.07500000000336991lf), z, 0.16666666666665408lf);
  return p;
}
