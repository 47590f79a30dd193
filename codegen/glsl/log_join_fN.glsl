// e ln 2 + ln(1 + f), with ln 2 in two parts. The first has 15 bits, so its product with e is exact.
floatN vf_log_join_fN(floatN e, floatN f) {
  precise floatN exact = e * 0.693145751953125;
  precise floatN head = exact + f;
  precise floatN tail = fma(vf_log_series_fN(f), f * f, ((exact - head) + f) + e * floatN(1.4286068203094172321e-6lf));
  precise floatN result = head + tail;
  return result;
}
