double vf_trunc_f64(double x) { return vf_whole_f64(x, trunc(x)); }
