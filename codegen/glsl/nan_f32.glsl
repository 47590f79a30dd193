float vf_nan_f32() { return intBitsToFloat(0x7fc00000); }
