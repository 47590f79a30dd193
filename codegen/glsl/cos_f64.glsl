double vf_cos_f64(double x) { return mix(vf_nan_f64(), vf_sin_cos_f64(x).y, vf_isfinite_f64(x)); }
