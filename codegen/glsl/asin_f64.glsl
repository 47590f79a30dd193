double vf_asin_f64(double x) {
  dvec2 parts = vf_asin_split_f64(x);
  bool small = vf_below_f64(x, 0.5);
  double angle = vf_right_angles_f64(double(!small), vf_negate_f64(parts.x, !small), vf_negate_f64(parts.y, !small));
  return mix(vf_copysign_f64(angle, x), vf_nan_f64(), vf_magnitude_f64(x) > doubleBitsToInt64(double(1)));
}
