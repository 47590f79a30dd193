float vf_i32_to_odd_f32(int x) { return vf_negate_f32(vf_u32_to_odd_f32(uint(mix(x, -x, x < 0))), x < 0); }
