// Whether x is zero or a denormal, which any instruction may take for zero.
bool vf_flushes_fN(floatN x) { return vf_magnitude_fN(x) < intN(1) << FRACTION; }
