float vf_asin_f32(float x) {
  vec2 parts = vf_asin_split_f32(x);
  bool small = vf_below_f32(x, 0.5);
  float angle = vf_right_angles_f32(float(!small), vf_negate_f32(parts.x, !small), vf_negate_f32(parts.y, !small));
  return mix(vf_copysign_f32(angle, x), vf_nan_f32(), vf_magnitude_f32(x) > floatBitsToInt(float(1)));
}
