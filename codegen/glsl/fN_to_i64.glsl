// Truncates and saturates; NaN gives 0.
int64_t vf_fN_to_i64(floatN x) {
  uint64_t limit = 0x7ffffffffffffffful + uint64_t(vf_signbit_fN(x));
  int64_t size = int64_t(min(vf_fN_to_u64(vf_abs_fN(x)), limit));
  return mix(size, -size, vf_signbit_fN(x));
}
