// Whether x is zero or a denormal, which any instruction may take for zero.
bool vf_flushes_f64(double x) { return vf_magnitude_f64(x) < int64_t(1) << 52; }
