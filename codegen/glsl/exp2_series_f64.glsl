// (2^r - 1 - r ln 2) / r^2 for |r| <= 0.5: a relative error in 2^r of 2^-63.
double vf_exp2_series_f64(double r) {
  precise double p = fma(2.5452913992940313e-11lf, r, 4.45624539846867e-10lf);
  p = fma(fma(fma(p, r, 7.055108132771953e-9lf), r, 1.0178054395112427e-7lf), r, 1.3215486204789217e-6lf);
  p = fma(fma(fma(p, r, 1.5252733847439151e-5lf), r, 0.000154035303941678lf), r, 0.0013333558146401438lf);
  p = fma(fma(fma(p, r, 0.009618129107628009lf), r, 0.05550410866482164lf), r, 0.24022650695910072lf);
  return p;
}
