int vf_left_shift_i32(int x, int n) { return int(vf_left_shift_u32(uint(x), uint(n))); }
