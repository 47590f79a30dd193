// Truncates and saturates; NaN gives 0. It shifts the significand into place.
uint64_t vf_f32_to_u64(float x) {
  int shift = 127 + 63 - vf_exponent_f32(x);
  uint64_t whole = (uint64_t(vf_significand_f32(x)) << (63 - 23)) >> (shift & 63);
  bool negative_or_nan = uint(floatBitsToInt(x)) > uint(0x7f800000);
  return mix(mix(whole, ~0ul, shift < 0), 0ul, negative_or_nan || shift > 63);
}
