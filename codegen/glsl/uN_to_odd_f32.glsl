// Truncates to a float, and sets its last bit if that lost anything.
float vf_uN_to_odd_f32(uintN x) {
  uint top = uint(x >> (WIDTH - 32));
  int shift = max(mix(findMSB(top) + (WIDTH - 32), findMSB(uint(x)), top == 0u) - 23, 0);
  uintN kept = x >> shift;
  precise float result = float(int(kept) | int(kept << shift != x)) * vf_power_of_two_f32(shift);
  return result;
}
