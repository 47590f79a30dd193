// A number congruent to a * b modulo m, of magnitude about m / 2 at most, for |a * b| up to about m^2. The
// estimated quotient is off by a few dozen at most, so the remainder fits in an integer though the products wrap.
intN vf_remainder_fN_multiply(intN a, intN b, intN m, floatN inverse) {
  precise floatN eighth = floatN(a) * floatN(b) * (0.125 * inverse);
  intN r = a * b - vf_nearest_int_fN(eighth) * (8 * m);
  precise floatN excess = floatN(r) * inverse;
  return r - vf_nearest_int_fN(excess) * m;
}

// The same of 2^d, for any difference d of exponents. Repeated squaring takes a few steps, where long division
// needs a loop.
intN vf_remainder_fN_power(int d, intN m, floatN inverse) {
  if (d < FRACTION) return intN(1) << d;
#if WIDTH == 64
  intN power = intN(1) << (d >> 6);
  power = vf_remainder_fN_multiply(power, power << ((d >> 5) & 1), m, inverse);
  power = vf_remainder_fN_multiply(power, power << ((d >> 4) & 1), m, inverse);
#else
  intN power = intN(1) << (d >> 4);
#endif
  power = vf_remainder_fN_multiply(power, power << ((d >> 3) & 1), m, inverse);
  power = vf_remainder_fN_multiply(power, power << ((d >> 2) & 1), m, inverse);
  power = vf_remainder_fN_multiply(power, power << ((d >> 1) & 1), m, inverse);
  return vf_remainder_fN_multiply(power, power << (d & 1), m, inverse);
}

// Python's %: exact, and with the sign of y. It is found on the significands, as integers.
floatN vf_remainder_fN(floatN x, floatN y) {
  bool opposite = vf_signbit_fN(x) != vf_signbit_fN(y);
  intN a = vf_significand_fN(x);
  int d = max(vf_exponent_fN(x) - vf_exponent_fN(y), 0);
  intN m = vf_significand_fN(y);
  floatN inverse = vf_inverse_fN(floatN(m));
  intN r = vf_remainder_fN_multiply(mix(a, -a, opposite), vf_remainder_fN_power(d, m, inverse), m, inverse);
  r += m & (r >> (WIDTH - 1));
  floatN result = mix(vf_scale_fN(floatN(r), vf_exponent_fN(y) - (BIAS + FRACTION)), floatN(0), r == 0);

  precise floatN wrapped = x + y;
  floatN smaller = mix(x, mix(wrapped, y, vf_isinf_fN(y)), opposite && vf_magnitude_fN(x) != 0);
  result = vf_copysign_fN(mix(result, smaller, vf_magnitude_fN(x) < vf_magnitude_fN(y)), y);
  return mix(result, vf_nan_fN(), !vf_isfinite_fN(x) || vf_isnan_fN(y) || vf_flushes_fN(y));
}
