// e^x = 2^k * (1 + head + tail) for |x| <= 1000, with k whole and the head exact.
vec2N vf_exp_split_fN(floatN x, out int k) {
  precise floatN whole = vf_nearest_fN(x * 1.44269502);
  k = int(vf_nearest_int_fN(whole));
  // ln 2 in two parts. The first has 15 bits, so its product with k is exact.
  precise floatN head = x - whole * 0.693145751953125;
  precise floatN correction = whole * floatN(-1.4286068203094172321e-6lf);
  precise floatN r = head + correction;
  precise floatN tail = fma(vf_exp_series_fN(r), r * r, correction);
  return vec2N(head, tail);
}
