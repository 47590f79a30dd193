// Truncates and saturates; NaN gives 0.
int64_t vf_f64_to_i64(double x) {
  uint64_t limit = 0x7ffffffffffffffful + uint64_t(vf_signbit_f64(x));
  int64_t size = int64_t(min(vf_f64_to_u64(vf_abs_f64(x)), limit));
  return mix(size, -size, vf_signbit_f64(x));
}
