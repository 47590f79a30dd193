// A divisor of 0 gives 0, as one of 1 does.
uint64_t vf_remainder_u64(uint64_t x, uint64_t y) { return x % max(y, uint64_t(1)); }
