// 2^n, which must be a normal number.
double vf_power_of_two_f64(int n) { return int64BitsToDouble(int64_t(n + 1023) << 52); }
