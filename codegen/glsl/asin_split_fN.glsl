// As a head and a tail: asin |x| where |x| < 0.5, and from there to 1, acos |x| = 2 asin sqrt((1 - |x|) / 2).
vec2N vf_asin_split_fN(floatN x) {
  floatN a = vf_abs_fN(x);
  bool small = vf_below_fN(x, 0.5);
  precise floatN z = mix(0.5 - 0.5 * a, a * a, small);
  precise floatN head = mix(2.0 * vf_sqrt_fN(z), a, small);
  precise floatN tail = vf_asin_series_fN(z) * z * head;
  return vec2N(head, tail);
}
