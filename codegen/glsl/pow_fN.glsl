// log2 of a positive normal number, as a head and a tail, together good to 2^-28 or 2^-63.
vec2N vf_pow_fN_log2(intN bits) {
  intN e = (bits - floatNBitsToInt(floatN(0.70710677))) >> FRACTION;
  precise floatN f = intBitsToFloatN(bits - (e << FRACTION)) - 1.0;

  // 1 + f = (1 + s) / (1 - s), with s = f / (2 + f).
  precise floatN divisor = 2.0 + f;
  floatN inverse = vf_inverse_fN(divisor);
  precise floatN estimate = f * inverse;
  floatN s_head = intBitsToFloatN(floatNBitsToInt(estimate) & (intN(-1) << (FRACTION - 11)));
  floatN f_head = vf_head_fN(f);
  precise floatN s_tail = (((f - 2.0 * s_head) - s_head * f_head) - s_head * (f - f_head)) * inverse;
  vec2N parts = vf_log2_ratio_fN(s_head, s_tail);

  floatN whole = floatN(int(e));
  precise floatN sum = whole + (parts.x + parts.y);
  floatN head = vf_head_fN(sum);
  precise floatN tail = ((whole - head) + parts.x) + parts.y;
  return vec2N(head, tail);
}

// 2^(high + low). The error before the last addition is under half an ULP, so representable results are exact.
floatN vf_pow_fN_exp2(floatN high, floatN low) {
  precise floatN k = vf_nearest_fN(high + low);
  precise floatN r = (high - k) + low;
  floatN r_head = vf_head_fN(r);
  precise floatN r_tail = ((high - k) - r_head) + low;

  // The factor ln 2 comes in two parts.
  precise floatN exact = 0.693115234375 * r_head;
  precise floatN rest = floatN(3.1946184945309417232e-5lf) * r_head + floatN(0.69314718055994530942lf) * r_tail;
  rest += vf_exp2_series_fN(r) * r * r;
  precise floatN sum = 1.0 + exact;
  precise floatN result = sum + (((1.0 - sum) + exact) + rest);

  // Where the clamp acts, `result` means nothing, but the exponent is out of range whatever it holds.
  return vf_scale_fN(result, int(vf_nearest_int_fN(clamp(k, floatN(-8192), floatN(8192)))));
}

// |x|^y, where neither is NaN and y is not 0.
floatN vf_pow_fN_magnitude(floatN x, floatN y) {
  // Past 2^70, every base but 1 has overflowed or underflowed; stopping there keeps the products finite.
  floatN n = vf_copysign_fN(vf_cap_fN(y, vf_power_of_two_fN(70)), y);
  floatN n_head = vf_head_fN(n);
  vec2N logarithm = vf_pow_fN_log2(vf_magnitude_fN(x));
  precise floatN high = n_head * logarithm.x;
  precise floatN low = (n - n_head) * logarithm.x + n * logarithm.y;
  floatN limit = mix(vf_infinity_fN(), floatN(0), vf_isinf_fN(x) == vf_signbit_fN(y));
  return mix(vf_pow_fN_exp2(high, low), limit, vf_flushes_fN(x) || vf_isinf_fN(x));
}

floatN vf_pow_fN(floatN x, floatN y) {
  // The commonest exponent is usually the same in every invocation, so this branch skips the work.
  if (floatNBitsToInt(y) == floatNBitsToInt(floatN(2))) {
    precise floatN square = x * x;
    return square;
  }
  bool whole = floatNBitsToInt(vf_trunc_fN(y)) == floatNBitsToInt(y);
  precise floatN halved = 0.5 * vf_cap_fN(y, vf_power_of_two_fN(FRACTION + 1));  // From the cap on, all are even.
  bool odd = whole && floor(halved) != halved;
  bool complex = !whole && vf_signbit_fN(x) && vf_isfinite_fN(x) && !vf_flushes_fN(x);

  floatN result = vf_negate_fN(vf_pow_fN_magnitude(x, y), odd && vf_signbit_fN(x));
  result = mix(result, vf_nan_fN(), complex || vf_isnan_fN(x) || vf_isnan_fN(y));
  return mix(result, floatN(1), vf_flushes_fN(y) || floatNBitsToInt(x) == floatNBitsToInt(floatN(1)));
}
