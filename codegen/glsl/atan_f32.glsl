float vf_atan_f32(float x) { return vf_atan2_f32(x, 1.0); }
