double vf_abs_f64(double x) { return int64BitsToDouble(vf_magnitude_f64(x)); }
