// e ln 2 + ln(1 + f), with ln 2 in two parts. The first has 15 bits, so its product with e is exact.
float vf_log_join_f32(float e, float f) {
  precise float tail = fma(vf_log_series_f32(f), f * f, e * float(1.4286068203094172321e-6lf));
  precise float result = (e * 0.693145751953125 + f) + tail;
  return result;
}
