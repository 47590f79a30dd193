// The operator is undefined for a count of the width or more.
uint vf_left_shift_u32(uint x, uint n) { return mix(uint(0), x << (uint(n) & (32u - 1u)), n < 32u); }
