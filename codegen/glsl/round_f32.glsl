float vf_round_f32(float x) { return vf_whole_f32(x, roundEven(x)); }
