// e^x - 1 for x from -40 to 1000. A result past 2^60 comes divided by 2^excess, which keeps it fit to divide by.
float vf_exp_less_one_f32(float x, out int excess) {
  int k;
  vec2 parts = vf_exp_split_f32(x, k);
  excess = max(k - 60, 0);
  float power = vf_power_of_two_f32(k - excess);
  precise float result = (power * parts.x + (power - 1.0)) + power * parts.y;
  return result;
}
