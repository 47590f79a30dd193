// The operator is undefined for a count of the width or more.
uint64_t vf_right_shift_u64(uint64_t x, uint64_t n) { return mix(uint64_t(0), x >> (uint(n) & (64u - 1u)), n < 64u); }
