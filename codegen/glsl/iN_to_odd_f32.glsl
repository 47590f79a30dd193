float vf_iN_to_odd_f32(intN x) { return vf_negate_f32(vf_uN_to_odd_f32(uintN(mix(x, -x, x < 0))), x < 0); }
