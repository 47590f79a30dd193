// Completes a logarithm of x, given a value that is right where x is a positive normal number.
float vf_log_limits_f32(float x, float value) {
  float result = mix(mix(value, vf_nan_f32(), vf_signbit_f32(x)), x, floatBitsToInt(x) >= 0x7f800000);
  return mix(result, intBitsToFloat(~0x7fffffff | 0x7f800000), vf_flushes_f32(x));
}
