// The least exponent that needs the table. Its leading zeros make the window start at its first bit there.
const int vf_reduce_angle_fN_large = WIDTH == 32 ? 12 : 20;

// The word that starts `shift` bits into a pair.
uintN vf_reduce_angle_fN_funnel(uintN high, uintN low, int shift) {
  return high << shift | low >> 1 >> (WIDTH - 1 - shift);
}

// Payne and Hanek's method. Bits of 2 / pi before a window of three words only add whole turns to a * 2 / pi, and
// those after it are too small to matter.
vec2N vf_reduce_angle_fN_by_table(floatN a, out int quadrant) {
  int offset = max(vf_exponent_fN(a) - BIAS - vf_reduce_angle_fN_large, 0);
  uintN table[] = vf_two_over_pi_fN;
  int word = offset / WIDTH;
  int shift = offset & (WIDTH - 1);
  uintN first = vf_reduce_angle_fN_funnel(table[word], table[word + 1], shift);
  uintN second = vf_reduce_angle_fN_funnel(table[word + 1], table[word + 2], shift);
  uintN third = vf_reduce_angle_fN_funnel(table[word + 2], table[word + 3], shift);

  // The top two words of the product: two bits of quadrant, and then a signed fraction of a right angle.
  uintN m = uintN(vf_significand_fN(a));
  uintN low = m * second + vf_multiply_high_uN(m, third);
  uintN high = m * first + vf_multiply_high_uN(m, second) + uintN(low < m * second);
  quadrant = int(((high >> (WIDTH - 3)) + 1u) >> 1);

  // The fraction, in three pieces that floats hold exactly.
  const int digits = FRACTION + 1;
  const int spare = 2 * (WIDTH - 1 - digits);
  const uintN one = uintN(1);
  intN top = intN(high << 2) >> (WIDTH - digits);
  uintN middle = (high << (WIDTH - spare) | low >> spare) & ((one << digits) - one);
  precise floatN coarse = floatN(top) * vf_power_of_two_fN(-digits);
  precise floatN fine = floatN(intN(middle)) * vf_power_of_two_fN(-2 * digits);
  precise floatN finest = floatN(int(low & ((one << spare) - one))) * vf_power_of_two_fN(2 - 2 * WIDTH);

  // Times pi / 2, whose first part has 12 bits.
  precise floatN fraction = (coarse + fine) + finest;
  floatN head = vf_head_fN(fraction);
  precise floatN exact = head * 1.57080078125;
  precise floatN rest = head * floatN(-4.4544551033807686783e-6lf) +
                        (((coarse - head) + fine) + finest) * floatN(1.5707963267948966192lf);
  precise floatN r = exact + rest;
  precise floatN tail = (exact - r) + rest;
  return vec2N(r, tail);
}

// a = quadrant * pi / 2 + r, for a finite a >= 0. Gives r, of magnitude about pi / 4 at most, as a head and a tail.
vec2N vf_reduce_angle_fN(floatN a, out int quadrant) {
  if (!vf_below_fN(a, vf_power_of_two_fN(vf_reduce_angle_fN_large))) return vf_reduce_angle_fN_by_table(a, quadrant);
  precise floatN k = vf_nearest_fN(a * floatN(0.63661977236758134308lf));
  quadrant = int(vf_nearest_int_fN(k));
  precise floatN exact = (a - k * vf_half_pi_fN.x) - k * vf_half_pi_fN.y;
  precise floatN r = exact - k * vf_half_pi_fN.z;
  precise floatN tail = ((exact - r) - k * vf_half_pi_fN.z) - k * vf_half_pi_fN.w;
  return vec2N(r, tail);
}
