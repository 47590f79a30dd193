// A number congruent to a * b modulo m, of magnitude about m / 2 at most, where |a * b| is at most 4 m^2. The
// estimated quotient is off by a few dozen at most, so the remainder fits in an integer though the products wrap.
int64_t vf_remainder_f64_multiply(int64_t a, int64_t b, int64_t m, double inverse) {
  precise double quotient = double(a) * double(b) * inverse;
  int64_t r = a * b - int64_t(quotient) * m;
  precise double excess = double(r) * inverse;
  return r - int64_t(roundEven(excess)) * m;
}

// a * 2^d modulo m, in [0, m), for any difference d of exponents. Repeated squaring takes a few steps, where long
// division needs a loop.
int64_t vf_remainder_f64_shifted(int64_t a, int d, int64_t m) {
  double inverse = vf_inverse_f64(double(m));
#if 64 == 64
  int64_t power = int64_t(1) << (d >> 6);
  power = vf_remainder_f64_multiply(power, power << ((d >> 5) & 1), m, inverse);
  power = vf_remainder_f64_multiply(power, power << ((d >> 4) & 1), m, inverse);
#else
  int64_t power = int64_t(1) << (d >> 4);
#endif
  power = vf_remainder_f64_multiply(power, power << ((d >> 3) & 1), m, inverse);
  power = vf_remainder_f64_multiply(power, power << ((d >> 2) & 1), m, inverse);
  power = vf_remainder_f64_multiply(power, power << ((d >> 1) & 1), m, inverse);
  power = vf_remainder_f64_multiply(power, power << (d & 1), m, inverse);
  int64_t r = vf_remainder_f64_multiply(a, power, m, inverse);
  return r + (m & (r >> (64 - 1)));
}

// Python's %: exact, and with the sign of y. It is found on the significands, as integers.
double vf_remainder_f64(double x, double y) {
  bool opposite = vf_signbit_f64(x) != vf_signbit_f64(y);
  int64_t a = vf_significand_f64(x);
  int d = max(vf_exponent_f64(x) - vf_exponent_f64(y), 0);
  int64_t r = vf_remainder_f64_shifted(mix(a, -a, opposite), d, vf_significand_f64(y));
  double result = mix(vf_scale_f64(double(r), vf_exponent_f64(y) - (1023 + 52)), double(0), r == 0);

  precise double wrapped = x + y;
  double smaller = mix(x, mix(wrapped, y, vf_isinf_f64(y)), opposite && vf_magnitude_f64(x) != 0);
  result = vf_copysign_f64(mix(result, smaller, vf_magnitude_f64(x) < vf_magnitude_f64(y)), y);
  return mix(result, vf_nan_f64(), !vf_isfinite_f64(x) || vf_isnan_f64(y) || vf_flushes_f64(y));
}
