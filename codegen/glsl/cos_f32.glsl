float vf_cos_f32(float x) { return mix(vf_nan_f32(), vf_sin_cos_f32(x).y, vf_isfinite_f32(x)); }
