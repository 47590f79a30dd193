floatN vf_divide_fN(floatN x, floatN y) {
#ifdef VF_IEEE_DIVIDE_SQRT
  precise floatN quotient = x / y;
  return quotient;
#else
  // The operator is undefined for a divisor outside 2^-126 to 2^126, so divide the significands.
  const intN one = intN(BIAS) << FRACTION;
  floatN a = intBitsToFloatN(vf_significand_fN(x) | one);
  floatN b = intBitsToFloatN(vf_significand_fN(y) | one);
  floatN result = vf_scale_fN(vf_quotient_fN(a, b), vf_exponent_fN(x) - vf_exponent_fN(y));

  bool zero = vf_flushes_fN(x) || vf_isinf_fN(y);
  bool infinite = vf_isinf_fN(x) || vf_flushes_fN(y);
  result = mix(mix(result, floatN(0), zero), vf_infinity_fN(), infinite);
  result = mix(result, vf_nan_fN(), (zero && infinite) || vf_isnan_fN(x) || vf_isnan_fN(y));
  return vf_copysign_fN(result, intBitsToFloatN(floatNBitsToInt(x) ^ floatNBitsToInt(y)));
#endif
}
