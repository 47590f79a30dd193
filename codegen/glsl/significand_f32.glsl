// The 24 significant bits of a normal number, as an integer.
int vf_significand_f32(float x) { return (floatBitsToInt(x) & 0x007fffff) | 0x00800000; }
