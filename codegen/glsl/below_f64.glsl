// Whether |x| < limit: false for NaN.
bool vf_below_f64(double x, double limit) { return vf_magnitude_f64(x) < doubleBitsToInt64(limit); }
