// 2^n, which must be a normal number.
float vf_power_of_two_f32(int n) { return intBitsToFloat(int(n + 127) << 23); }
