const int vf_reduce_angle_f32_large = 32 == 32 ? 12 : 20;  // the least exponent that needs the table

uint vf_reduce_angle_f32_funnel(uint high, uint low, int shift) { return high << shift | low >> 1 >> (32 - 1 - shift); }

// Payne and Hanek's method. Bits of 2 / pi before a window of three words only add whole turns to a * 2 / pi, and
// those after it are too small to matter.
vec2 vf_reduce_angle_f32_by_table(float a, out int quadrant) {
  int offset = max(vf_exponent_f32(a) - 127 - vf_reduce_angle_f32_large, 0);
  uint table[] = vf_two_over_pi_f32;
  int word = offset / 32;
  int shift = offset & (32 - 1);
  uint first = vf_reduce_angle_f32_funnel(table[word], table[word + 1], shift);
  uint second = vf_reduce_angle_f32_funnel(table[word + 1], table[word + 2], shift);
  uint third = vf_reduce_angle_f32_funnel(table[word + 2], table[word + 3], shift);

  // The top two words of the product: two bits of quadrant, and then a signed fraction of a right angle.
  uint m = uint(vf_significand_f32(a));
  uint low = m * second + vf_multiply_high_u32(m, third);
  uint high = m * first + vf_multiply_high_u32(m, second) + uint(low < m * second);
  quadrant = int(((high >> (32 - 3)) + 1u) >> 1);

  // The fraction, in three pieces that floats hold exactly.
  const int digits = 23 + 1;
  const int spare = 2 * (32 - 1 - digits);
  const uint one = uint(1);
  int top = int(high << 2) >> (32 - digits);
  uint middle = (high << (32 - spare) | low >> spare) & ((one << digits) - one);
  precise float coarse = float(top) * vf_power_of_two_f32(-digits);
  precise float fine = float(int(middle)) * vf_power_of_two_f32(-2 * digits);
  precise float finest = float(int(low & ((one << spare) - one))) * vf_power_of_two_f32(2 - 2 * 32);

  // Times pi / 2, whose first part has 12 bits.
  precise float fraction = (coarse + fine) + finest;
  float head = vf_head_f32(fraction);
  precise float exact = head * 1.57080078125;
  precise float rest = head * float(-4.4544551033807686783e-6lf) +
                        (((coarse - head) + fine) + finest) * float(1.5707963267948966192lf);
  precise float r = exact + rest;
  precise float tail = (exact - r) + rest;
  return vec2(r, tail);
}

// a = quadrant * pi / 2 + r, for a finite a >= 0. Gives r, of magnitude about pi / 4 at most, as a head and a tail.
vec2 vf_reduce_angle_f32(float a, out int quadrant) {
  if (!vf_below_f32(a, vf_power_of_two_f32(vf_reduce_angle_f32_large))) return vf_reduce_angle_f32_by_table(a, quadrant);
  precise float k = roundEven(a * float(0.63661977236758134308lf));
  quadrant = int(k);
  precise float exact = (a - k * vf_half_pi_f32.x) - k * vf_half_pi_f32.y;
  precise float r = exact - k * vf_half_pi_f32.z;
  precise float tail = ((exact - r) - k * vf_half_pi_f32.z) - k * vf_half_pi_f32.w;
  return vec2(r, tail);
}
