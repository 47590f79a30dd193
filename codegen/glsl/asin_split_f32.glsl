// As a head and a tail: asin |x| where |x| < 0.5, and from there to 1, acos |x| = 2 asin sqrt((1 - |x|) / 2).
vec2 vf_asin_split_f32(float x) {
  float a = vf_abs_f32(x);
  bool small = vf_below_f32(x, 0.5);
  precise float z = mix(0.5 - 0.5 * a, a * a, small);
  precise float head = mix(2.0 * vf_sqrt_f32(z), a, small);
  precise float tail = vf_asin_series_f32(z) * z * head;
  return vec2(head, tail);
}
