float vf_copysign_f32(float x, float sign_source) {
  return uintBitsToFloat((floatBitsToUint(x) & 0x7fffffffu) | (floatBitsToUint(sign_source) & 0x80000000u));
}
