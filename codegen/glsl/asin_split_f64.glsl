// As a head and a tail: asin |x| where |x| < 0.5, and from there to 1, acos |x| = 2 asin sqrt((1 - |x|) / 2).
dvec2 vf_asin_split_f64(double x) {
  double a = vf_abs_f64(x);
  bool small = vf_below_f64(x, 0.5);
  precise double z = mix(0.5 - 0.5 * a, a * a, small);
  precise double head = mix(2.0 * vf_sqrt_f64(z), a, small);
  precise double tail = vf_asin_series_f64(z) * z * head;
  return dvec2(head, tail);
}
