float vf_i64_to_odd_f32(int64_t x) { return vf_negate_f32(vf_u64_to_odd_f32(uint64_t(mix(x, -x, x < 0))), x < 0); }
