// The lesser of |x| and the limit, which NaN gives too.
double vf_cap_f64(double x, double limit) { return int64BitsToDouble(min(vf_magnitude_f64(x), doubleBitsToInt64(limit))); }
