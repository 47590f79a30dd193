// A negative exponent gives 0, unless x is 1 or -1, for which only its parity matters.
intN vf_pow_iN(intN x, intN n) { return mix(intN(vf_pow_uN(uintN(x), uintN(n))), intN(0), n < 0 && x != 1 && x != -1); }
