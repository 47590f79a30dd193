// The operator is undefined for a count of the width or more. One less leaves only the sign already.
intN vf_right_shift_iN(intN x, intN n) { return x >> uint(min(uintN(n), uintN(WIDTH - 1))); }
