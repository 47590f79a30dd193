// (2^r - 1 - r ln 2) / r^2 for |r| <= 0.5.
float vf_exp2_series_f32(float r) {
  precise float p = fma(fma(1.51912891e-5, r, 0.000154555673), r, 0.00133338722);
  p = fma(fma(fma(p, r, 0.00961807929), r, 0.055504106), r, 0.240226507);
  return p;
}
