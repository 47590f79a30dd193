// Truncates to a float, and sets its last bit if that lost anything. It keeps denormals, which bfloat16 shares.
float vf_f64_to_odd_f32(double x) {
  int exponent = vf_exponent_f64(x) - (1023 - 127);
  int shift = clamp(30 - exponent, 29, 63);
  int64_t significand = vf_significand_f64(x);
  int64_t kept = significand >> shift;
  int bits = ((clamp(exponent, 1, 254) - 1) << 23) + (int(kept) | int(kept << shift != significand));
  float size = mix(mix(intBitsToFloat(bits), vf_infinity_f32(), exponent > 254), 0.0, vf_flushes_f64(x));
  return vf_negate_f32(mix(size, vf_nan_f32(), vf_isnan_f64(x)), vf_signbit_f64(x));
}
