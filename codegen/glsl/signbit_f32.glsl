bool vf_signbit_f32(float x) { return floatBitsToInt(x) < int(0); }
