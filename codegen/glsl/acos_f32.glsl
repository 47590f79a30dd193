// pi / 2 - asin x near 0, and pi - acos |x| near -1.
float vf_acos_f32(float x) {
  vec2 parts = vf_asin_split_f32(x);
  bool small = vf_below_f32(x, 0.5);
  bool subtract = small != vf_signbit_f32(x);
  float n = float(mix(2 * int(vf_signbit_f32(x)), 1, small));
  float angle = vf_right_angles_f32(n, vf_negate_f32(parts.x, subtract), vf_negate_f32(parts.y, subtract));
  return mix(angle, vf_nan_f32(), vf_magnitude_f32(x) > floatBitsToInt(float(1)));
}
