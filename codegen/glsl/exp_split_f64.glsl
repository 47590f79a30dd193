// e^x = 2^k * (1 + head + tail) for |x| <= 1000, with k whole and the head exact.
dvec2 vf_exp_split_f64(double x, out int k) {
  precise double whole = roundEven(x * 1.44269502);
  k = int(whole);
  // ln 2 in two parts. The first has 15 bits, so its product with k is exact.
  precise double head = x - whole * 0.693145751953125;
  precise double correction = whole * double(-1.4286068203094172321e-6lf);
  precise double r = head + correction;
  precise double tail = fma(vf_exp_series_f64(r), r * r, correction);
  return dvec2(head, tail);
}
