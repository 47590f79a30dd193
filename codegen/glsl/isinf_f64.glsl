bool vf_isinf_f64(double x) { return vf_magnitude_f64(x) == 0x7ff0000000000000l; }
