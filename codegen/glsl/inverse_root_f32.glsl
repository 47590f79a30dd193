// 1 / sqrt x to 2 ULP, for x in [1, 4).
float vf_inverse_root_f32(float x) { return inversesqrt(x); }
