floatN vf_sqrt_fN(floatN x) {
#ifdef VF_IEEE_DIVIDE_SQRT
  return sqrt(x);
#else
  // x = m * 4^e, with m in [1, 4).
  intN bits = floatNBitsToInt(x);
  intN e = (bits - (intN(BIAS) << FRACTION)) >> (FRACTION + 1);
  floatN root = vf_root_fN(intBitsToFloatN(bits - (e << (FRACTION + 1))));
  floatN result = intBitsToFloatN(floatNBitsToInt(root) + (e << FRACTION));

  result = mix(result, vf_nan_fN(), vf_signbit_fN(x));
  result = mix(result, x, bits >= INFINITY_BITS);
  return mix(result, vf_copysign_fN(0.0, x), vf_flushes_fN(x));
#endif
}
