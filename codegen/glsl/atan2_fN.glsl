// The angle from the nearer axis has a tangent t of at most 1.
floatN vf_atan2_fN(floatN y, floatN x) {
  floatN lesser = intBitsToFloatN(min(vf_magnitude_fN(x), vf_magnitude_fN(y)));
  floatN greater = intBitsToFloatN(max(vf_magnitude_fN(x), vf_magnitude_fN(y)));
  floatN t = mix(vf_divide_fN(lesser, greater), floatN(0), vf_flushes_fN(greater));
  precise floatN z = t * t;
  precise floatN tail = vf_atan_series_fN(z) * z * t;
  // Two infinities lie on the diagonal too.
  bool diagonal = vf_magnitude_fN(x) == vf_magnitude_fN(y) && !vf_flushes_fN(x);
  t = mix(t, floatN(0.785398185253143310546875), diagonal);
  tail = mix(tail, floatN(-2.1855695000931214154e-8lf), diagonal);

  bool steep = vf_magnitude_fN(y) > vf_magnitude_fN(x);
  bool subtract = steep != vf_signbit_fN(x);
  floatN n = floatN(mix(2 * int(vf_signbit_fN(x)), 1, steep));
  floatN angle = vf_right_angles_fN(n, vf_negate_fN(t, subtract), vf_negate_fN(tail, subtract));
  return mix(vf_copysign_fN(angle, y), greater, vf_isnan_fN(greater));
}
