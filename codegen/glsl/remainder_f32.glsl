// A number congruent to a * b modulo m, of magnitude about m / 2 at most, where |a * b| is at most 4 m^2. The
// estimated quotient is off by a few dozen at most, so the remainder fits in an integer though the products wrap.
int vf_remainder_f32_multiply(int a, int b, int m, float inverse) {
  precise float quotient = float(a) * float(b) * inverse;
  int r = a * b - int(quotient) * m;
  precise float excess = float(r) * inverse;
  return r - int(roundEven(excess)) * m;
}

// a * 2^d modulo m, in [0, m), for any difference d of exponents. Repeated squaring takes a few steps, where long
// division needs a loop.
int vf_remainder_f32_shifted(int a, int d, int m) {
  float inverse = vf_inverse_f32(float(m));
#if 32 == 64
  int power = int(1) << (d >> 6);
  power = vf_remainder_f32_multiply(power, power << ((d >> 5) & 1), m, inverse);
  power = vf_remainder_f32_multiply(power, power << ((d >> 4) & 1), m, inverse);
#else
  int power = int(1) << (d >> 4);
#endif
  power = vf_remainder_f32_multiply(power, power << ((d >> 3) & 1), m, inverse);
  power = vf_remainder_f32_multiply(power, power << ((d >> 2) & 1), m, inverse);
  power = vf_remainder_f32_multiply(power, power << ((d >> 1) & 1), m, inverse);
  power = vf_remainder_f32_multiply(power, power << (d & 1), m, inverse);
  int r = vf_remainder_f32_multiply(a, power, m, inverse);
  return r + (m & (r >> (32 - 1)));
}

// Python's %: exact, and with the sign of y. It is found on the significands, as integers.
float vf_remainder_f32(float x, float y) {
  bool opposite = vf_signbit_f32(x) != vf_signbit_f32(y);
  int a = vf_significand_f32(x);
  int d = max(vf_exponent_f32(x) - vf_exponent_f32(y), 0);
  int r = vf_remainder_f32_shifted(mix(a, -a, opposite), d, vf_significand_f32(y));
  float result = mix(vf_scale_f32(float(r), vf_exponent_f32(y) - (127 + 23)), float(0), r == 0);

  precise float wrapped = x + y;
  float smaller = mix(x, mix(wrapped, y, vf_isinf_f32(y)), opposite && vf_magnitude_f32(x) != 0);
  result = vf_copysign_f32(mix(result, smaller, vf_magnitude_f32(x) < vf_magnitude_f32(y)), y);
  return mix(result, vf_nan_f32(), !vf_isfinite_f32(x) || vf_isnan_f32(y) || vf_flushes_f32(y));
}
