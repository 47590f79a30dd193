// The built-in need not be exact at 4, nor know zero and infinity.
float vf_rsqrt_f32(float x) { return vf_divide_f32(1.0, vf_sqrt_f32(x)); }
