// log2 of a positive normal number, as a head and a tail, together good to 2^-28 or 2^-63.
dvec2 vf_pow_f64_log2(int64_t bits) {
  int64_t e = (bits - doubleBitsToInt64(double(0.70710677))) >> 52;
  precise double f = int64BitsToDouble(bits - (e << 52)) - 1.0;

  // 1 + f = (1 + s) / (1 - s), with s = f / (2 + f).
  precise double divisor = 2.0 + f;
  double inverse = vf_inverse_f64(divisor);
  precise double estimate = f * inverse;
  double s_head = int64BitsToDouble(doubleBitsToInt64(estimate) & (int64_t(-1) << (52 - 11)));
  double f_head = vf_head_f64(f);
  precise double s_tail = (((f - 2.0 * s_head) - s_head * f_head) - s_head * (f - f_head)) * inverse;
  dvec2 parts = vf_log2_ratio_f64(s_head, s_tail);

  double whole = double(int(e));
  precise double sum = whole + (parts.x + parts.y);
  double head = vf_head_f64(sum);
  precise double tail = ((whole - head) + parts.x) + parts.y;
  return dvec2(head, tail);
}

// 2^(high + low). The error before the last addition is under half an ULP, so representable results are exact.
double vf_pow_f64_exp2(double high, double low) {
  precise double k = roundEven(high + low);
  precise double r = (high - k) + low;
  double r_head = vf_head_f64(r);
  precise double r_tail = ((high - k) - r_head) + low;

  // The factor ln 2 comes in two parts.
  precise double exact = 0.693115234375 * r_head;
  precise double rest = double(3.1946184945309417232e-5lf) * r_head + double(0.69314718055994530942lf) * r_tail;
  rest += vf_exp2_series_f64(r) * r * r;
  precise double sum = 1.0 + exact;
  precise double result = sum + (((1.0 - sum) + exact) + rest);

  // Where the clamp acts, `result` means nothing, but the exponent is out of range whatever it holds.
  return vf_scale_f64(result, int(clamp(k, double(-8192), double(8192))));
}

// |x|^y, where neither is NaN and y is not 0.
double vf_pow_f64_magnitude(double x, double y) {
  // Past 2^70, every base but 1 has overflowed or underflowed; stopping there keeps the products finite.
  double n = vf_copysign_f64(vf_cap_f64(y, vf_power_of_two_f64(70)), y);
  double n_head = vf_head_f64(n);
  dvec2 logarithm = vf_pow_f64_log2(vf_magnitude_f64(x));
  precise double high = n_head * logarithm.x;
  precise double low = (n - n_head) * logarithm.x + n * logarithm.y;
  double limit = mix(vf_infinity_f64(), double(0), vf_isinf_f64(x) == vf_signbit_f64(y));
  return mix(vf_pow_f64_exp2(high, low), limit, vf_flushes_f64(x) || vf_isinf_f64(x));
}

double vf_pow_f64(double x, double y) {
  // The commonest exponent is usually the same in every invocation, so this branch skips the work.
  if (doubleBitsToInt64(y) == doubleBitsToInt64(double(2))) {
    precise double square = x * x;
    return square;
  }
  bool whole = doubleBitsToInt64(vf_trunc_f64(y)) == doubleBitsToInt64(y);
  // From the cap on, every float is even.
  bool odd = whole && (int(int64_t(vf_cap_f64(y, vf_power_of_two_f64(52 + 1)))) & 1) != 0;
  bool complex = !whole && vf_signbit_f64(x) && vf_isfinite_f64(x) && !vf_flushes_f64(x);

  double result = vf_negate_f64(vf_pow_f64_magnitude(x, y), odd && vf_signbit_f64(x));
  result = mix(result, vf_nan_f64(), complex || vf_isnan_f64(x) || vf_isnan_f64(y));
  return mix(result, double(1), vf_flushes_f64(y) || doubleBitsToInt64(x) == doubleBitsToInt64(double(1)));
}
