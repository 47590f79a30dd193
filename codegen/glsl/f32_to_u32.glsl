// Truncates and saturates; NaN gives 0. The conversion itself only sees values that it defines.
uint vf_f32_to_u32(float x) {
  uint bits = floatBitsToUint(x);
  bool fits = bits < 0x4f800000u;  // [+0, 2^32)
  bool negative_or_nan = bits > 0x7f800000u;
  return mix(mix(0xffffffffu, 0u, negative_or_nan), uint(mix(0.0, x, fits)), fits);
}
