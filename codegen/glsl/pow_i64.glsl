// A negative exponent gives 0, unless x is 1 or -1, for which only its parity matters.
int64_t vf_pow_i64(int64_t x, int64_t n) { return mix(int64_t(vf_pow_u64(uint64_t(x), uint64_t(n))), int64_t(0), n < 0 && x != 1 && x != -1); }
