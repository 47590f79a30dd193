// Truncates and saturates; NaN gives 0.
int64_t vf_f32_to_i64(float x) {
  uint64_t limit = 0x7ffffffffffffffful + uint64_t(vf_signbit_f32(x));
  int64_t size = int64_t(min(vf_f32_to_u64(vf_abs_f32(x)), limit));
  return mix(size, -size, vf_signbit_f32(x));
}
