floatN vf_sqrt_fN(floatN x) {
#ifdef VF_IEEE_DIVIDE_SQRT
  return sqrt(x);
#else
  // The built-in may be several ULP off. With x = m * 4^e and m in [1, 4), estimate the root's significand q. Its
  // remainder is exact, though the squares wrap, and says how to round correctly.
  intN bits = floatNBitsToInt(x);
  intN e = (bits - (intN(BIAS) << FRACTION)) >> (FRACTION + 1);
  floatN m = intBitsToFloatN(bits - (e << (FRACTION + 1)));
  intN square = vf_significand_fN(m) << (FRACTION + vf_exponent_fN(m) - BIAS);
  floatN inverse = vf_inverse_root_fN(m);
  precise floatN estimate = m * vf_power_of_two_fN(FRACTION) * inverse;
  intN q = intN(estimate);
  precise floatN shortfall = floatN(square - q * q) * vf_power_of_two_fN(-FRACTION - 1) * inverse;
  q += vf_nearest_int_fN(floor(shortfall));
  q += intN(square - q * q > q);
  floatN result = intBitsToFloatN(((e + BIAS - 1) << FRACTION) + q);

  result = mix(result, vf_nan_fN(), vf_signbit_fN(x));
  result = mix(result, x, bits >= INFINITY_BITS);
  return mix(result, vf_copysign_fN(0.0, x), vf_flushes_fN(x));
#endif
}
