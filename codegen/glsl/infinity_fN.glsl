floatN vf_infinity_fN() { return intBitsToFloatN(INFINITY_BITS); }
