bool vf_signbit_f64(double x) { return doubleBitsToInt64(x) < int64_t(0); }
