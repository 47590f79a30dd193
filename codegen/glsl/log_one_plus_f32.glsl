// ln(1 + x) + doublings * ln 2, for a finite x > -1. The rounded sum only chooses the exponent e: then
// f = x / 2^e + (1 / 2^e - 1) loses nothing that matters.
float vf_log_one_plus_f32(float x, int doublings) {
  precise float sum = 1.0 + x;
  int e = (floatBitsToInt(sum) - floatBitsToInt(float(0.75))) >> 23;
  precise float f = intBitsToFloat(floatBitsToInt(x) - (e << 23)) + (vf_power_of_two_f32(-min(int(e), 60)) - 1.0);
  return vf_log_join_f32(float(int(e) + doublings), f);
}
