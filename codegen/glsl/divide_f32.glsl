float vf_divide_f32(float x, float y) {
#ifdef VF_IEEE_DIVIDE_SQRT
  precise float quotient = x / y;
  return quotient;
#else
  // The operator is undefined for a divisor outside 2^-126 to 2^126, so divide the significands.
  const int one = int(127) << 23;
  float quotient = vf_quotient_f32(intBitsToFloat(vf_significand_f32(x) | one), intBitsToFloat(vf_significand_f32(y) | one));
  float result = vf_scale_f32(quotient, vf_exponent_f32(x) - vf_exponent_f32(y));

  bool zero = vf_flushes_f32(x) || vf_isinf_f32(y);
  bool infinite = vf_isinf_f32(x) || vf_flushes_f32(y);
  result = mix(mix(result, float(0), zero), vf_infinity_f32(), infinite);
  result = mix(result, vf_nan_f32(), (zero && infinite) || vf_isnan_f32(x) || vf_isnan_f32(y));
  return vf_copysign_f32(result, intBitsToFloat(floatBitsToInt(x) ^ floatBitsToInt(y)));
#endif
}
