// Whether |x| < limit: false for NaN.
bool vf_below_fN(floatN x, floatN limit) { return vf_magnitude_fN(x) < floatNBitsToInt(limit); }
