bool vf_isinf_f32(float x) { return vf_magnitude_f32(x) == 0x7f800000; }
