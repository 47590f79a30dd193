float vf_floor_f32(float x) { return vf_whole_f32(x, floor(x)); }
