// pi / 2 - asin x near 0, and pi - acos |x| near -1.
double vf_acos_f64(double x) {
  dvec2 parts = vf_asin_split_f64(x);
  bool small = vf_below_f64(x, 0.5);
  bool subtract = small != vf_signbit_f64(x);
  double n = double(mix(2 * int(vf_signbit_f64(x)), 1, small));
  double angle = vf_right_angles_f64(n, vf_negate_f64(parts.x, subtract), vf_negate_f64(parts.y, subtract));
  return mix(angle, vf_nan_f64(), vf_magnitude_f64(x) > doubleBitsToInt64(double(1)));
}
