// Python's //. The floor of x / y is wrong where that has been rounded to a whole number (1 // 0.1 is 9), so the
// remainder of the significands, which is exact as an integer, says on which side the true quotient lies.
floatN vf_floor_divide_fN(floatN x, floatN y) {
  bool negative = vf_signbit_fN(x) != vf_signbit_fN(y);
  floatN quotient = vf_divide_fN(vf_abs_fN(x), vf_abs_fN(y));
  // Past this, floats are too far apart to correct.
  bool small = vf_magnitude_fN(quotient) <= floatNBitsToInt(vf_power_of_two_fN(FRACTION + 1));
  intN whole = intN(mix(floatN(0), quotient, small));
  int shift = clamp(vf_exponent_fN(x) - vf_exponent_fN(y), 0, WIDTH - 1);
  intN excess = (vf_significand_fN(x) << shift) - whole * vf_significand_fN(y);
  whole += mix(-intN(excess < 0), intN(excess > 0), negative);
  whole = mix(whole, intN(negative && vf_magnitude_fN(x) != 0), vf_magnitude_fN(x) < vf_magnitude_fN(y));

  floatN result = mix(mix(quotient, floatN(whole), small), vf_infinity_fN(), vf_flushes_fN(y));
  bool undefined = mix(vf_isinf_fN(x), vf_flushes_fN(x), vf_flushes_fN(y));
  result = mix(result, vf_nan_fN(), undefined || vf_isnan_fN(x) || vf_isnan_fN(y));
  return vf_negate_fN(result, negative);
}
