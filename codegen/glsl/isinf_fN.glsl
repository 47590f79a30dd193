bool vf_isinf_fN(floatN x) { return vf_magnitude_fN(x) == INFINITY_BITS; }
