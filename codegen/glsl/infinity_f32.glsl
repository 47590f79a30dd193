float vf_infinity_f32() { return intBitsToFloat(0x7f800000); }
