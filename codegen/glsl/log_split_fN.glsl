// x = 2^e * (1 + f), with e whole and f from -0.25 to 0.5. Gives e and f.
vec2N vf_log_split_fN(floatN x) {
  intN e = (floatNBitsToInt(x) - floatNBitsToInt(floatN(0.75))) >> FRACTION;
  precise floatN f = intBitsToFloatN(floatNBitsToInt(x) - (e << FRACTION)) - 1.0;
  return vec2N(int(e), f);
}
