// A divisor of 0 gives 0, as one of 1 does.
uint vf_remainder_u32(uint x, uint y) { return x % max(y, uint(1)); }
