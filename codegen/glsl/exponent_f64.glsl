// The exponent field: that of a normal number's exponent, plus the bias.
int vf_exponent_f64(double x) { return int(vf_magnitude_f64(x) >> 52); }
