// 2^n, which must be a normal number.
floatN vf_power_of_two_fN(int n) { return intBitsToFloatN(intN(n + BIAS) << FRACTION); }
