// The operator is undefined for a count of the width or more. One less leaves only the sign already.
int vf_right_shift_i32(int x, int n) { return x >> uint(min(uint(n), uint(32 - 1))); }
