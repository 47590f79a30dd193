// Truncates and saturates; NaN gives 0. The conversion itself only sees values that it defines.
uint vf_f32_to_u32(float x) {
  uint bits = uint(floatBitsToInt(x));
  bool fits = bits < uint(floatBitsToInt(vf_power_of_two_f32(32)));
  bool negative_or_nan = bits > uint(0x7f800000);
  return mix(mix(0xffffffffu, 0u, negative_or_nan), uint(mix(float(0), x, fits)), fits);
}
