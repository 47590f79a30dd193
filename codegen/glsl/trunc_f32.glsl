float vf_trunc_f32(float x) { return vf_whole_f32(x, trunc(x)); }
