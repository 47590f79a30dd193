double vf_atan_f64(double x) { return vf_atan2_f64(x, 1.0); }
