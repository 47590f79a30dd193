floatN vf_nan_fN() { return intBitsToFloatN(INFINITY_BITS | INFINITY_BITS >> 1); }
