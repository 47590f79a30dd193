floatN vf_asin_fN(floatN x) {
  vec2N parts = vf_asin_split_fN(x);
  bool small = vf_below_fN(x, 0.5);
  floatN angle = vf_right_angles_fN(floatN(!small), vf_negate_fN(parts.x, !small), vf_negate_fN(parts.y, !small));
  return mix(vf_copysign_fN(angle, x), vf_nan_fN(), vf_magnitude_fN(x) > floatNBitsToInt(floatN(1)));
}
