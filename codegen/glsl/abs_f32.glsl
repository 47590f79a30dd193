float vf_abs_f32(float x) { return intBitsToFloat(vf_magnitude_f32(x)); }
