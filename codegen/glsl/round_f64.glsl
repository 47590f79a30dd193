double vf_round_f64(double x) { return vf_whole_f64(x, roundEven(x)); }
