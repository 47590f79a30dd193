// (e^r - 1 - r) / r^2 for |r| <= 0.347: a relative error in e^r - 1 of 2^-30.
float vf_exp_series_f32(float r) {
  precise float p = fma(0.000197443165, r, 0.00139337126);
  p = fma(fma(fma(fma(p, r, 0.00833356567), r, 0.0416664779), r, 0.166666657), r, 0.5);
  return p;
}
