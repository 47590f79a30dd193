// e^x - 1 for x from -40 to 1000. A result past 2^60 comes divided by 2^excess, which keeps it fit to divide by.
double vf_exp_less_one_f64(double x, out int excess) {
  int k;
  dvec2 parts = vf_exp_split_f64(x, k);
  excess = max(k - 60, 0);
  double power = vf_power_of_two_f64(k - excess);
  precise double result = (power * parts.x + (power - 1.0)) + power * parts.y;
  return result;
}
