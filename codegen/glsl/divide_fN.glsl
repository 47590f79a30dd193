floatN vf_divide_fN(floatN x, floatN y) {
#ifdef VF_IEEE_DIVIDE_SQRT
  precise floatN quotient = x / y;
  return quotient;
#else
  // The operator may be 2.5 ULP off, and is undefined for a divisor outside 2^-126 to 2^126. So estimate the
  // quotient's significand q. Its remainder is exact, though the products wrap, and says how to round correctly.
  intN a = vf_significand_fN(x);
  intN b = vf_significand_fN(y);
  int doubled = int(a < b);
  a <<= doubled;
  floatN inverse = vf_inverse_fN(floatN(b));
  precise floatN estimate = floatN(a) * vf_power_of_two_fN(FRACTION) * inverse;
  intN q = intN(estimate);
  precise floatN shortfall = floatN((a << FRACTION) - q * b) * inverse;
  q += vf_nearest_int_fN(floor(shortfall));
  q += intN(2 * ((a << FRACTION) - q * b) > b);
  floatN quotient = intBitsToFloatN((intN(BIAS - 1) << FRACTION) + q);
  floatN result = vf_scale_fN(quotient, vf_exponent_fN(x) - vf_exponent_fN(y) - doubled);

  bool zero = any(bvec2(vf_flushes_fN(x), vf_isinf_fN(y)));
  bool infinite = any(bvec2(vf_isinf_fN(x), vf_flushes_fN(y)));
  result = mix(mix(result, floatN(0), zero), vf_infinity_fN(), infinite);
  result = mix(result, vf_nan_fN(), any(bvec3(zero && infinite, vf_isnan_fN(x), vf_isnan_fN(y))));
  return vf_copysign_fN(result, intBitsToFloatN(floatNBitsToInt(x) ^ floatNBitsToInt(y)));
#endif
}
