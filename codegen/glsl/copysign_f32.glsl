float vf_copysign_f32(float x, float sign_source) {
  return intBitsToFloat(vf_magnitude_f32(x) | (floatBitsToInt(sign_source) & ~0x7fffffff));
}
