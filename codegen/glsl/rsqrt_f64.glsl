// The built-in need not be exact at 4, nor know zero and infinity.
double vf_rsqrt_f64(double x) { return vf_divide_f64(1.0, vf_sqrt_f64(x)); }
