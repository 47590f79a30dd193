// A divisor of 0 gives 0, as one of 1 does.
uintN vf_remainder_uN(uintN x, uintN y) { return x % max(y, uintN(1)); }
