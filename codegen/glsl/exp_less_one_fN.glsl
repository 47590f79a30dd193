// e^x - 1 for x from -40 to 1000. A result past 2^60 comes divided by 2^excess, which keeps it fit to divide by.
floatN vf_exp_less_one_fN(floatN x, out int excess) {
  int k;
  vec2N parts = vf_exp_split_fN(x, k);
  excess = max(k - 60, 0);
  floatN power = vf_power_of_two_fN(k - excess);
  precise floatN result = (power * parts.x + (power - 1.0)) + power * parts.y;
  return result;
}
