// Truncates and saturates; NaN gives 0. It shifts the significand into place.
uint64_t vf_fN_to_u64(floatN x) {
  int shift = BIAS + 63 - vf_exponent_fN(x);
  uint64_t whole = (uint64_t(vf_significand_fN(x)) << (63 - FRACTION)) >> (shift & 63);
  bool negative_or_nan = uintN(floatNBitsToInt(x)) > uintN(INFINITY_BITS);
  return mix(mix(whole, ~0ul, shift < 0), 0ul, negative_or_nan || shift > 63);
}
