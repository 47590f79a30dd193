// pi / 2 - asin x near 0, and pi - acos |x| near -1.
floatN vf_acos_fN(floatN x) {
  vec2N parts = vf_asin_split_fN(x);
  bool small = vf_below_fN(x, 0.5);
  bool subtract = small != vf_signbit_fN(x);
  floatN n = floatN(mix(2 * int(vf_signbit_fN(x)), 1, small));
  floatN angle = vf_right_angles_fN(n, vf_negate_fN(parts.x, subtract), vf_negate_fN(parts.y, subtract));
  return mix(angle, vf_nan_fN(), vf_magnitude_fN(x) > floatNBitsToInt(floatN(1)));
}
