// Truncates and saturates; NaN gives 0. The conversion itself only sees values that it defines.
int vf_f32_to_i32(float x) {
  bool fits = vf_magnitude_f32(x) < 0x4f000000;  // 2^31
  int limit = (floatBitsToInt(x) >> 31) ^ 0x7fffffff;
  return mix(mix(limit, 0, vf_isnan_f32(x)), int(mix(0.0, x, fits)), fits);
}
