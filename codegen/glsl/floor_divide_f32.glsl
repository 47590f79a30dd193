// Python's //. The floor of x / y is wrong where that has been rounded to a whole number (1 // 0.1 is 9), so the
// remainder of the significands, which is exact as an integer, says on which side the true quotient lies.
float vf_floor_divide_f32(float x, float y) {
  bool negative = vf_signbit_f32(x) != vf_signbit_f32(y);
  float quotient = vf_divide_f32(vf_abs_f32(x), vf_abs_f32(y));
  // Past this, floats are too far apart to correct.
  bool small = vf_magnitude_f32(quotient) <= floatBitsToInt(vf_power_of_two_f32(23 + 1));
  int whole = int(mix(float(0), quotient, small));
  int shift = clamp(vf_exponent_f32(x) - vf_exponent_f32(y), 0, 32 - 1);
  int excess = (vf_significand_f32(x) << shift) - whole * vf_significand_f32(y);
  whole += mix(-int(excess < 0), int(excess > 0), negative);
  whole = mix(whole, int(negative && vf_magnitude_f32(x) != 0), vf_magnitude_f32(x) < vf_magnitude_f32(y));

  float result = mix(mix(quotient, float(whole), small), vf_infinity_f32(), vf_flushes_f32(y));
  bool undefined = mix(vf_isinf_f32(x), vf_flushes_f32(x), vf_flushes_f32(y));
  result = mix(result, vf_nan_f32(), undefined || vf_isnan_f32(x) || vf_isnan_f32(y));
  return vf_negate_f32(result, negative);
}
