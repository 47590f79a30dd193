// Truncates and saturates; NaN gives 0. It shifts the significand into place.
uint64_t vf_f64_to_u64(double x) {
  int shift = 1023 + 63 - vf_exponent_f64(x);
  uint64_t whole = (uint64_t(vf_significand_f64(x)) << (63 - 52)) >> (shift & 63);
  bool negative_or_nan = uint64_t(doubleBitsToInt64(x)) > uint64_t(0x7ff0000000000000l);
  return mix(mix(whole, ~0ul, shift < 0), 0ul, negative_or_nan || shift > 63);
}
