floatN vf_abs_fN(floatN x) { return intBitsToFloatN(vf_magnitude_fN(x)); }
