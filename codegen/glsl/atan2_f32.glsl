// The angle from the nearer axis has a tangent t of at most 1.
float vf_atan2_f32(float y, float x) {
  float lesser = intBitsToFloat(min(vf_magnitude_f32(x), vf_magnitude_f32(y)));
  float greater = intBitsToFloat(max(vf_magnitude_f32(x), vf_magnitude_f32(y)));
  float t = mix(vf_divide_f32(lesser, greater), float(0), vf_flushes_f32(greater));
  precise float z = t * t;
  precise float tail = vf_atan_series_f32(z) * z * t;
  // Two infinities lie on the diagonal too.
  bool diagonal = vf_magnitude_f32(x) == vf_magnitude_f32(y) && !vf_flushes_f32(x);
  t = mix(t, float(0.785398185253143310546875), diagonal);
  tail = mix(tail, float(-2.1855695000931214154e-8lf), diagonal);

  bool steep = vf_magnitude_f32(y) > vf_magnitude_f32(x);
  bool subtract = steep != vf_signbit_f32(x);
  float n = float(mix(2 * int(vf_signbit_f32(x)), 1, steep));
  float angle = vf_right_angles_f32(n, vf_negate_f32(t, subtract), vf_negate_f32(tail, subtract));
  return mix(vf_copysign_f32(angle, y), greater, vf_isnan_f32(greater));
}
