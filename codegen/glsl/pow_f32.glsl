// log2 of a positive normal number, as a head and a tail, together good to 2^-28 or 2^-63.
vec2 vf_pow_f32_log2(int bits) {
  int e = (bits - floatBitsToInt(float(0.70710677))) >> 23;
  precise float f = intBitsToFloat(bits - (e << 23)) - 1.0;

  // 1 + f = (1 + s) / (1 - s), with s = f / (2 + f).
  precise float divisor = 2.0 + f;
  float inverse = vf_inverse_f32(divisor);
  precise float estimate = f * inverse;
  float s_head = intBitsToFloat(floatBitsToInt(estimate) & (int(-1) << (23 - 11)));
  float f_head = vf_head_f32(f);
  precise float s_tail = (((f - 2.0 * s_head) - s_head * f_head) - s_head * (f - f_head)) * inverse;
  vec2 parts = vf_log2_ratio_f32(s_head, s_tail);

  float whole = float(int(e));
  precise float sum = whole + (parts.x + parts.y);
  float head = vf_head_f32(sum);
  precise float tail = ((whole - head) + parts.x) + parts.y;
  return vec2(head, tail);
}

// 2^(high + low). The error before the last addition is under half an ULP, so representable results are exact.
float vf_pow_f32_exp2(float high, float low) {
  precise float k = roundEven(high + low);
  precise float r = (high - k) + low;
  float r_head = vf_head_f32(r);
  precise float r_tail = ((high - k) - r_head) + low;

  // The factor ln 2 comes in two parts.
  precise float exact = 0.693115234375 * r_head;
  precise float rest = float(3.1946184945309417232e-5lf) * r_head + float(0.69314718055994530942lf) * r_tail;
  rest += vf_exp2_series_f32(r) * r * r;
  precise float sum = 1.0 + exact;
  precise float result = sum + (((1.0 - sum) + exact) + rest);

  // Where the clamp acts, `result` means nothing, but the exponent is out of range whatever it holds.
  return vf_scale_f32(result, int(clamp(k, float(-8192), float(8192))));
}

// |x|^y, where neither is NaN and y is not 0.
float vf_pow_f32_magnitude(float x, float y) {
  // Past 2^70, every base but 1 has overflowed or underflowed; stopping there keeps the products finite.
  float n = vf_copysign_f32(vf_cap_f32(y, vf_power_of_two_f32(70)), y);
  float n_head = vf_head_f32(n);
  vec2 logarithm = vf_pow_f32_log2(vf_magnitude_f32(x));
  precise float high = n_head * logarithm.x;
  precise float low = (n - n_head) * logarithm.x + n * logarithm.y;
  float limit = mix(vf_infinity_f32(), float(0), vf_isinf_f32(x) == vf_signbit_f32(y));
  return mix(vf_pow_f32_exp2(high, low), limit, vf_flushes_f32(x) || vf_isinf_f32(x));
}

float vf_pow_f32(float x, float y) {
  // The commonest exponent is usually the same in every invocation, so this branch skips the work.
  if (floatBitsToInt(y) == floatBitsToInt(float(2))) {
    precise float square = x * x;
    return square;
  }
  bool whole = floatBitsToInt(vf_trunc_f32(y)) == floatBitsToInt(y);
  // From the cap on, every float is even.
  bool odd = whole && (int(int(vf_cap_f32(y, vf_power_of_two_f32(23 + 1)))) & 1) != 0;
  bool complex = !whole && vf_signbit_f32(x) && vf_isfinite_f32(x) && !vf_flushes_f32(x);

  float result = vf_negate_f32(vf_pow_f32_magnitude(x, y), odd && vf_signbit_f32(x));
  result = mix(result, vf_nan_f32(), complex || vf_isnan_f32(x) || vf_isnan_f32(y));
  return mix(result, float(1), vf_flushes_f32(y) || floatBitsToInt(x) == floatBitsToInt(float(1)));
}
