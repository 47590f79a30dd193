// The exponent field: a normal number's exponent plus the bias.
int vf_exponent_fN(floatN x) { return int(vf_magnitude_fN(x) >> FRACTION); }
