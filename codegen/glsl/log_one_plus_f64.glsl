// ln(1 + x) + doublings * ln 2, for a finite x > -1. The rounded sum only chooses the exponent e: then
// f = x / 2^e + (1 / 2^e - 1) loses nothing that matters.
double vf_log_one_plus_f64(double x, int doublings) {
  precise double sum = 1.0 + x;
  int64_t e = (doubleBitsToInt64(sum) - doubleBitsToInt64(double(0.75))) >> 52;
  precise double f = int64BitsToDouble(doubleBitsToInt64(x) - (e << 52)) + (vf_power_of_two_f64(-min(int(e), 60)) - 1.0);
  return vf_log_join_f64(double(int(e) + doublings), f);
}
