// x = 2^e * (1 + f), with e whole and f from -0.25 to 0.5. Gives e and f.
vec2 vf_log_split_f32(float x) {
  int e = (floatBitsToInt(x) - floatBitsToInt(float(0.75))) >> 23;
  precise float f = intBitsToFloat(floatBitsToInt(x) - (e << 23)) - 1.0;
  return vec2(int(e), f);
}
