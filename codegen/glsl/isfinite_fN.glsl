bool vf_isfinite_fN(floatN x) { return vf_magnitude_fN(x) < INFINITY_BITS; }
