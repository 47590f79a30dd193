// The operator is undefined for a count of the width or more. One less leaves only the sign already.
int64_t vf_right_shift_i64(int64_t x, int64_t n) { return x >> uint(min(uint64_t(n), uint64_t(64 - 1))); }
