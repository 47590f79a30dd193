// The operator is undefined for a count of the width or more.
uintN vf_right_shift_uN(uintN x, uintN n) { return mix(uintN(0), x >> (uint(n) & (WIDTHu - 1u)), n < WIDTHu); }
