float vf_ceil_f32(float x) { return vf_whole_f32(x, ceil(x)); }
