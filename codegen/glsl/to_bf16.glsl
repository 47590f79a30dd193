// The nearest bfloat16, with ties to even, still as a float.
float vf_to_bf16(float x) {
  uint bits = floatBitsToUint(x);
  uint rounded = mix(bits + 0x7FFFu + (bits >> 16u & 1u), bits | 0x400000u, (bits & 0x7FFFFFFFu) > 0x7F800000u);
  return uintBitsToFloat(rounded & 0xFFFF0000u);
}
