// Whether |x| < limit: false for NaN.
bool vf_below_f32(float x, float limit) { return vf_magnitude_f32(x) < floatBitsToInt(limit); }
