// The exponent field: 127 more than the exponent of a normal number.
int vf_exponent_f32(float x) { return vf_magnitude_f32(x) >> 23; }
