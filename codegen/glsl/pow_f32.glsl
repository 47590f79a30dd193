// log2 of a positive normal number, as a 12-bit head and a tail, together good to about 2^-28.
vec2 vf_pow_f32_log2(int bits) {
  int e = (bits - 0x3f3504f3) >> 23;
  precise float f = intBitsToFloat(bits - (e << 23)) - 1.0;

  // ln(1 + f) = 2 atanh s, with s = f / (2 + f).
  precise float inverse = 1.0 / (2.0 + f);
  precise float estimate = f * inverse;
  float s_head = vf_head_f32(estimate);
  float f_head = vf_head_f32(f);
  precise float s_tail = (((f - 2.0 * s_head) - s_head * f_head) - s_head * (f - f_head)) * inverse;
  precise float s = s_head + s_tail;

  // Minimax in s^2 for the series after its first term, whose factor 2 / ln 2 comes in two parts.
  precise float z = s * s;
  precise float series = fma(fma(fma(0.33649081, z, 0.411927253), z, 0.577078819), z, 0.961796701) * z * s;
  precise float exact = 2.884765625 * s_head;
  precise float rest = (0.000624456792 * s_head + 2.88539004 * s_tail) + series;

  precise float sum = float(e) + (exact + rest);
  float head = vf_head_f32(sum);
  precise float tail = ((float(e) - head) + exact) + rest;
  return vec2(head, tail);
}

// 2^(high + low). The error before the last addition is under half an ULP, so representable results are exact.
float vf_pow_f32_exp2(float high, float low) {
  precise float k = roundEven(high + low);
  precise float r = (high - k) + low;
  float r_head = vf_head_f32(r);
  precise float r_tail = ((high - k) - r_head) + low;

  // Minimax for (2^r - 1 - r ln 2) / r^2. The factor ln 2 comes in two parts.
  precise float p = fma(fma(1.51912891e-5, r, 0.000154555673), r, 0.00133338722);
  p = fma(fma(fma(p, r, 0.00961807929), r, 0.055504106), r, 0.240226507);
  precise float exact = 0.693115234375 * r_head;
  precise float rest = (3.19461833e-5 * r_head + 0.693147182 * r_tail) + p * r * r;
  precise float sum = 1.0 + exact;
  precise float result = sum + (((1.0 - sum) + exact) + rest);

  // Where the clamp acts, `result` means nothing, but the exponent is out of range whatever it holds.
  return vf_scale_f32(result, int(clamp(k, -1024.0, 1024.0)));
}

// |x|^y, where neither is NaN and y is not 0.
float vf_pow_f32_magnitude(float x, float y) {
  // Past 2^40, every base but 1 has overflowed or underflowed; stopping there keeps the products finite.
  float n = vf_copysign_f32(intBitsToFloat(min(vf_magnitude_f32(y), 0x53800000)), y);
  float n_head = vf_head_f32(n);
  vec2 logarithm = vf_pow_f32_log2(vf_magnitude_f32(x));
  precise float high = n_head * logarithm.x;
  precise float low = (n - n_head) * logarithm.x + n * logarithm.y;
  float limit = mix(vf_infinity_f32(), 0.0, vf_isinf_f32(x) == vf_signbit_f32(y));
  return mix(vf_pow_f32_exp2(high, low), limit, vf_flushes_f32(x) || vf_isinf_f32(x));
}

float vf_pow_f32(float x, float y) {
  // The commonest exponent is usually the same in every invocation, so this branch skips the work.
  if (floatBitsToInt(y) == 0x40000000) {
    precise float square = x * x;
    return square;
  }
  bool whole = floatBitsToInt(vf_trunc_f32(y)) == floatBitsToInt(y);
  bool odd = whole && (int(mix(0.0, y, vf_magnitude_f32(y) < 0x4b800000)) & 1) != 0;  // From 2^24 on, all are even.
  bool complex = !whole && vf_signbit_f32(x) && vf_isfinite_f32(x) && !vf_flushes_f32(x);

  float result = vf_copysign_f32(vf_pow_f32_magnitude(x, y), mix(1.0, x, odd));
  result = mix(result, vf_nan_f32(), complex || vf_isnan_f32(x) || vf_isnan_f32(y));
  return mix(result, 1.0, vf_flushes_f32(y) || floatBitsToInt(x) == 0x3f800000);
}
