floatN vf_hypot_fN(floatN x, floatN y) {
  // Scaled so that the greater is near 1, the squares cannot overflow, and underflow only where it does not matter.
  floatN greater = intBitsToFloatN(max(vf_magnitude_fN(x), vf_magnitude_fN(y)));
  int e = min(vf_exponent_fN(greater) - BIAS, BIAS - 1);
  precise floatN a = x * vf_power_of_two_fN(-e);
  precise floatN b = y * vf_power_of_two_fN(-e);
  precise floatN sum = a * a + b * b;
  floatN result = mix(vf_scale_fN(vf_sqrt_fN(sum), e), greater, vf_flushes_fN(greater) || vf_isnan_fN(greater));
  return mix(result, vf_infinity_fN(), vf_isinf_fN(x) || vf_isinf_fN(y));
}
