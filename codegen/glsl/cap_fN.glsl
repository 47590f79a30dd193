// The lesser of |x| and the limit, which NaN gives too.
floatN vf_cap_fN(floatN x, floatN limit) { return intBitsToFloatN(min(vf_magnitude_fN(x), floatNBitsToInt(limit))); }
