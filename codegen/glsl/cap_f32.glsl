// The lesser of |x| and the limit, which NaN gives too.
float vf_cap_f32(float x, float limit) { return intBitsToFloat(min(vf_magnitude_f32(x), floatBitsToInt(limit))); }
