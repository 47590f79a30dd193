// The exponent field: that of a normal number's exponent, plus the bias.
int vf_exponent_f32(float x) { return int(vf_magnitude_f32(x) >> 23); }
