// ln(1 + x) + doublings * ln 2, for a finite x > -1. The rounded sum only chooses the exponent e: then
// f = x / 2^e + (1 / 2^e - 1) loses nothing that matters.
floatN vf_log_one_plus_fN(floatN x, int doublings) {
  precise floatN sum = 1.0 + x;
  intN e = (floatNBitsToInt(sum) - floatNBitsToInt(floatN(0.75))) >> FRACTION;
  floatN scaled = intBitsToFloatN(floatNBitsToInt(x) - (e << FRACTION));
  precise floatN f = scaled + (vf_power_of_two_fN(-min(int(e), 60)) - 1.0);
  return vf_log_join_fN(floatN(int(e) + doublings), f);
}
