// (e^r - 1 - r) / r^2 for |r| <= 0.347: a relative error in e^r - 1 of 2^-61.
double vf_exp_series_f64(double r) {
  precise double p = fma(2.088948822378298e-9lf, r, 2.5109203667376232e-8lf);
  p = fma(fma(fma(p, r, 2.7557352965704554e-7lf), r, 2.755724373463564e-6lf), r, 2.4801587237429272e-5lf);
  p = fma(fma(fma(p, r, 0.00019841269886601201lf), r, 0.0013888888888923844lf), r, 0.008333333333321436lf);
  p = fma(fma(fma(p, r, 0.04166666666666661lf), r, 0.16666666666666677lf), r, 0.5lf);
  return p;
}
