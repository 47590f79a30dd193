// The nearest float16, with ties to even, still as a float. packHalf2x16 has no fixed rounding.
float vf_to_f16(float x) {
  uint bits = floatBitsToUint(x);
  uint size = bits & 0x7FFFFFFFu;
  uint normal = (size + 0xFFFu + (size >> 13u & 1u)) & ~0x1FFFu;
  precise float small = vf_nearest_f32(uintBitsToFloat(size) * 16777216.0) * (1.0 / 16777216.0);
  uint rounded = mix(mix(normal, 0x7F800000u, normal >= 0x47800000u), floatBitsToUint(small), size < 0x38800000u);
  return uintBitsToFloat(mix(rounded, 0x7FC00000u, size > 0x7F800000u) | bits & 0x80000000u);
}
