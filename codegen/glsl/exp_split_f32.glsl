// e^x = 2^k * (1 + head + tail) for |x| <= 1000, with k whole and the head exact.
vec2 vf_exp_split_f32(float x, out int k) {
  precise float whole = roundEven(x * 1.44269502);
  k = int(whole);
  // ln 2 in two parts. The first has 15 bits, so its product with k is exact.
  precise float head = x - whole * 0.693145751953125;
  precise float correction = whole * float(-1.4286068203094172321e-6lf);
  precise float r = head + correction;
  precise float tail = fma(vf_exp_series_f32(r), r * r, correction);
  return vec2(head, tail);
}
