// The angle from the nearer axis has a tangent t of at most 1.
double vf_atan2_f64(double y, double x) {
  double lesser = int64BitsToDouble(min(vf_magnitude_f64(x), vf_magnitude_f64(y)));
  double greater = int64BitsToDouble(max(vf_magnitude_f64(x), vf_magnitude_f64(y)));
  double t = mix(vf_divide_f64(lesser, greater), double(0), vf_flushes_f64(greater));
  precise double z = t * t;
  precise double tail = vf_atan_series_f64(z) * z * t;
  // Two infinities lie on the diagonal too.
  bool diagonal = vf_magnitude_f64(x) == vf_magnitude_f64(y) && !vf_flushes_f64(x);
  t = mix(t, double(0.785398185253143310546875), diagonal);
  tail = mix(tail, double(-2.1855695000931214154e-8lf), diagonal);

  bool steep = vf_magnitude_f64(y) > vf_magnitude_f64(x);
  bool subtract = steep != vf_signbit_f64(x);
  double n = double(mix(2 * int(vf_signbit_f64(x)), 1, steep));
  double angle = vf_right_angles_f64(n, vf_negate_f64(t, subtract), vf_negate_f64(tail, subtract));
  return mix(vf_copysign_f64(angle, y), greater, vf_isnan_f64(greater));
}
