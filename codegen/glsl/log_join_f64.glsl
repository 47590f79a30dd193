// e ln 2 + ln(1 + f), with ln 2 in two parts. The first has 15 bits, so its product with e is exact.
double vf_log_join_f64(double e, double f) {
  precise double tail = fma(vf_log_series_f64(f), f * f, e * double(1.4286068203094172321e-6lf));
  precise double result = (e * 0.693145751953125 + f) + tail;
  return result;
}
