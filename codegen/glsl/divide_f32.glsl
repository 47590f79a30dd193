float vf_divide_f32(float x, float y) {
#ifdef VF_IEEE_DIVIDE_SQRT
  precise float quotient = x / y;
  return quotient;
#else
  // The operator may be 2.5 ULP off, and is undefined for a divisor outside 2^-126 to 2^126. So divide the
  // significands, and correct by the residual: a representable quotient becomes exact, and a correctly rounded
  // one stays as it is.
  float a = intBitsToFloat((floatBitsToInt(x) & 0x007fffff) | 0x3f800000);
  float b = intBitsToFloat((floatBitsToInt(y) & 0x007fffff) | 0x3f800000);
  precise float q = a / b;
  float q_head = vf_head_f32(q);
  float b_head = vf_head_f32(b);
  precise float q_tail = q - q_head;
  precise float b_tail = b - b_head;
  precise float residual = (((a - q_head * b_head) - q_head * b_tail) - q_tail * b_head) - q_tail * b_tail;
  precise float refined = q + residual / b;
  float result = vf_scale_f32(refined, vf_exponent_f32(x) - vf_exponent_f32(y));

  bool zero = vf_flushes_f32(x) || vf_isinf_f32(y);
  bool infinite = vf_isinf_f32(x) || vf_flushes_f32(y);
  result = mix(mix(result, 0.0, zero), vf_infinity_f32(), infinite);
  result = mix(result, vf_nan_f32(), (zero && infinite) || vf_isnan_f32(x) || vf_isnan_f32(y));
  return vf_copysign_f32(result, intBitsToFloat(floatBitsToInt(x) ^ floatBitsToInt(y)));
#endif
}
