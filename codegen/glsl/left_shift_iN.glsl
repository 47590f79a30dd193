intN vf_left_shift_iN(intN x, intN n) { return intN(vf_left_shift_uN(uintN(x), uintN(n))); }
