float vf_sqrt_f32(float x) {
#ifdef VF_IEEE_DIVIDE_SQRT
  return sqrt(x);
#else
  // x = m * 4^e, with m in [1, 4).
  int bits = floatBitsToInt(x);
  int e = (bits - (int(127) << 23)) >> (23 + 1);
  float root = vf_root_f32(intBitsToFloat(bits - (e << (23 + 1))));
  float result = intBitsToFloat(floatBitsToInt(root) + (e << 23));

  result = mix(result, vf_nan_f32(), vf_signbit_f32(x));
  result = mix(result, x, bits >= 0x7f800000);
  return mix(result, vf_copysign_f32(0.0, x), vf_flushes_f32(x));
#endif
}
