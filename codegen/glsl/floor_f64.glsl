double vf_floor_f64(double x) { return vf_whole_f64(x, floor(x)); }
