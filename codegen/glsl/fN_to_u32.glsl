// Truncates and saturates; NaN gives 0. The conversion itself only sees values that it defines.
uint vf_fN_to_u32(floatN x) {
  uintN bits = uintN(floatNBitsToInt(x));
  bool fits = bits < uintN(floatNBitsToInt(vf_power_of_two_fN(32)));
  bool negative_or_nan = bits > uintN(INFINITY_BITS);
  return mix(mix(0xffffffffu, 0u, negative_or_nan), uint(mix(floatN(0), x, fits)), fits);
}
