// Whether x is zero or a denormal, which any instruction may take for zero.
bool vf_flushes_f32(float x) { return vf_magnitude_f32(x) < int(1) << 23; }
