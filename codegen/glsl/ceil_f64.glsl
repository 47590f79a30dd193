double vf_ceil_f64(double x) { return vf_whole_f64(x, ceil(x)); }
