// Truncates and saturates; NaN gives 0. The conversion itself only sees values that it defines.
uint vf_f64_to_u32(double x) {
  uint64_t bits = uint64_t(doubleBitsToInt64(x));
  bool fits = bits < uint64_t(doubleBitsToInt64(vf_power_of_two_f64(32)));
  bool negative_or_nan = bits > uint64_t(0x7ff0000000000000l);
  return mix(mix(0xffffffffu, 0u, negative_or_nan), uint(mix(double(0), x, fits)), fits);
}
