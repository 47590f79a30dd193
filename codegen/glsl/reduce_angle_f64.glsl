const int vf_reduce_angle_f64_large = 64 == 32 ? 12 : 20;  // the least exponent that needs the table

uint64_t vf_reduce_angle_f64_funnel(uint64_t high, uint64_t low, int shift) { return high << shift | low >> 1 >> (64 - 1 - shift); }

// Payne and Hanek's method. Bits of 2 / pi before a window of three words only add whole turns to a * 2 / pi, and
// those after it are too small to matter.
dvec2 vf_reduce_angle_f64_by_table(double a, out int quadrant) {
  int offset = max(vf_exponent_f64(a) - 1023 - vf_reduce_angle_f64_large, 0);
  uint64_t table[] = vf_two_over_pi_f64;
  int word = offset / 64;
  int shift = offset & (64 - 1);
  uint64_t first = vf_reduce_angle_f64_funnel(table[word], table[word + 1], shift);
  uint64_t second = vf_reduce_angle_f64_funnel(table[word + 1], table[word + 2], shift);
  uint64_t third = vf_reduce_angle_f64_funnel(table[word + 2], table[word + 3], shift);

  // The top two words of the product: two bits of quadrant, and then a signed fraction of a right angle.
  uint64_t m = uint64_t(vf_significand_f64(a));
  uint64_t low = m * second + vf_multiply_high_u64(m, third);
  uint64_t high = m * first + vf_multiply_high_u64(m, second) + uint64_t(low < m * second);
  quadrant = int(((high >> (64 - 3)) + 1u) >> 1);

  // The fraction, in three pieces that floats hold exactly.
  const int digits = 52 + 1;
  const int spare = 2 * (64 - 1 - digits);
  const uint64_t one = uint64_t(1);
  int64_t top = int64_t(high << 2) >> (64 - digits);
  uint64_t middle = (high << (64 - spare) | low >> spare) & ((one << digits) - one);
  precise double coarse = double(top) * vf_power_of_two_f64(-digits);
  precise double fine = double(int64_t(middle)) * vf_power_of_two_f64(-2 * digits);
  precise double finest = double(int(low & ((one << spare) - one))) * vf_power_of_two_f64(2 - 2 * 64);

  // Times pi / 2, whose first part has 12 bits.
  precise double fraction = (coarse + fine) + finest;
  double head = vf_head_f64(fraction);
  precise double exact = head * 1.57080078125;
  precise double rest = head * double(-4.4544551033807686783e-6lf) +
                        (((coarse - head) + fine) + finest) * double(1.5707963267948966192lf);
  precise double r = exact + rest;
  precise double tail = (exact - r) + rest;
  return dvec2(r, tail);
}

// a = quadrant * pi / 2 + r, for a finite a >= 0. Gives r, of magnitude about pi / 4 at most, as a head and a tail.
dvec2 vf_reduce_angle_f64(double a, out int quadrant) {
  if (!vf_below_f64(a, vf_power_of_two_f64(vf_reduce_angle_f64_large))) return vf_reduce_angle_f64_by_table(a, quadrant);
  precise double k = roundEven(a * double(0.63661977236758134308lf));
  quadrant = int(k);
  precise double exact = (a - k * vf_half_pi_f64.x) - k * vf_half_pi_f64.y;
  precise double r = exact - k * vf_half_pi_f64.z;
  precise double tail = ((exact - r) - k * vf_half_pi_f64.z) - k * vf_half_pi_f64.w;
  return dvec2(r, tail);
}
