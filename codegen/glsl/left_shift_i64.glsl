int64_t vf_left_shift_i64(int64_t x, int64_t n) { return int64_t(vf_left_shift_u64(uint64_t(x), uint64_t(n))); }
