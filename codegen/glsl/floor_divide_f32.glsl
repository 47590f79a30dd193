// Python's //. The floor of x / y is wrong where that has been rounded to a whole number (1 // 0.1 is 9), so the
// remainder of the significands, which is exact as an integer, says on which side the true quotient lies.
float vf_floor_divide_f32(float x, float y) {
  bool negative = vf_signbit_f32(x) != vf_signbit_f32(y);
  float quotient = vf_divide_f32(vf_copysign_f32(x, 1.0), vf_copysign_f32(y, 1.0));
  bool small = vf_magnitude_f32(quotient) <= 0x4b800000;  // Past 2^24, floats are too far apart to correct.
  int whole = int(mix(0.0, quotient, small));
  int shift = clamp(vf_exponent_f32(x) - vf_exponent_f32(y), 0, 31);
  int excess = (vf_significand_f32(x) << shift) - whole * vf_significand_f32(y);
  whole += mix(-int(excess < 0), int(excess > 0), negative);
  whole = mix(whole, int(negative && vf_magnitude_f32(x) != 0), vf_magnitude_f32(x) < vf_magnitude_f32(y));

  float result = mix(mix(quotient, float(whole), small), vf_infinity_f32(), vf_flushes_f32(y));
  bool undefined = mix(vf_isinf_f32(x), vf_flushes_f32(x), vf_flushes_f32(y));
  result = mix(result, vf_nan_f32(), undefined || vf_isnan_f32(x) || vf_isnan_f32(y));
  return vf_copysign_f32(result, mix(1.0, -1.0, negative));
}
