bool vf_signbit_fN(floatN x) { return floatNBitsToInt(x) < intN(0); }
