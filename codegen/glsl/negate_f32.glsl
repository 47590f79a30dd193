// -x if `wanted`, with the sign of a zero changed too.
float vf_negate_f32(float x, bool wanted) {
  return intBitsToFloat(floatBitsToInt(x) ^ mix(int(0), ~0x7fffffff, wanted));
}
