// A negative exponent gives 0, unless x is 1 or -1, for which only its parity matters.
int vf_pow_i32(int x, int n) { return mix(int(vf_pow_u32(uint(x), uint(n))), int(0), n < 0 && x != 1 && x != -1); }
