// Truncates to a float, and sets its last bit if that lost anything.
float vf_u64_to_odd_f32(uint64_t x) {
  uint top = uint(x >> (64 - 32));
  int shift = max(mix(findMSB(top) + (64 - 32), findMSB(uint(x)), top == 0u) - 23, 0);
  uint64_t kept = x >> shift;
  precise float result = float(int(kept) | int(kept << shift != x)) * vf_power_of_two_f32(shift);
  return result;
}
