float vf_hypot_f32(float x, float y) {
  // Scaled so that the greater is near 1, the squares cannot overflow, and underflow only where it does not matter.
  float greater = intBitsToFloat(max(vf_magnitude_f32(x), vf_magnitude_f32(y)));
  int e = min(vf_exponent_f32(greater) - 127, 127 - 1);
  precise float a = x * vf_power_of_two_f32(-e);
  precise float b = y * vf_power_of_two_f32(-e);
  precise float sum = a * a + b * b;
  float result = mix(vf_scale_f32(vf_sqrt_f32(sum), e), greater, vf_flushes_f32(greater) || vf_isnan_f32(greater));
  return mix(result, vf_infinity_f32(), vf_isinf_f32(x) || vf_isinf_f32(y));
}
