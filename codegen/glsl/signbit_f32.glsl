bool vf_signbit_f32(float x) { return floatBitsToInt(x) < 0; }
