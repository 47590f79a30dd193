float vf_nan_f32() { return intBitsToFloat(0x7f800000 | 0x7f800000 >> 1); }
